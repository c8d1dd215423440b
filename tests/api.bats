#!/usr/bin/env bats
# shellcheck disable=SC2016

load helper

calls() {
    put c.csv rank,level,name,duration_us,self_us 0,acl,launch,10,4 1,acl,launch,20,6 0,acl,copy,10,10 \
        0,runtime,Launch,5,5 0,framework,aten::add,99,1
}

@test "shares are within a level, and the framework is left out" {
    calls
    try 0 'prof-api c.csv'
    prints level,name,count,total_us,mean_us,min_us,max_us,variance_us2,share_pct \
        acl,launch,2,30.000,15.000,10.000,20.000,25.000,75.00 \
        acl,copy,1,10.000,10.000,10.000,10.000,0.000,25.00 \
        runtime,Launch,1,5.000,5.000,5.000,5.000,0.000,100.00
    says_nothing
}

@test "--level chooses levels, and self time is there on request" {
    calls
    try 0 'prof-api c.csv --level framework,runtime -c name,self_us --no-header'
    prints aten::add,1.000 Launch,5.000
    agree 'prof-api c.csv --level all -c +self_us' \
        'prof-api c.csv --level all --by rank,level,name -c +self_us | prof-api -c +self_us'
}

@test "a total over several levels draws a warning" {
    calls
    try 0 'prof-api c.csv --by rank'
    says 'levels nest'
    try 0 'prof-api c.csv --by rank --level acl'
    says_nothing
}

@test "the vendor's statistics merge, with a pooled variance" {
    local head='Device_id,Level,API Name,Time(us),Count,Avg(us),Min(us),Max(us),Variance'
    put a.csv "$head" host,acl,f,4,2,2,1,3,1
    put b.csv "$head" host,acl,f,12,2,6,5,7,1e0
    try 0 'prof-api a.csv b.csv --no-header'
    prints acl,f,4,16.000,4.000,1.000,7.000,5.000,100.00
    try 2 'prof-api a.csv -c +self_us'
    says 'needs the calls'
}

@test "msprof-analyze's file is read in nanoseconds, with a warning" {
    put a.csv 'API Name,Total Time(ns),Count,Avg Time(ns),Min Time(ns),Max Time(ns)' launch,3000,2,1500.0,1000,2000
    try 0 'prof-api a.csv --no-header'
    prints ,launch,2,3.000,1.500,1.000,2.000,,100.00
    says "times the device's tasks"
}

@test "a profile's calls are read where its statistics cannot answer" {
    generate run ranks=2 steps=2 kernels=20
    agree 'prof-api run -c level,name,count,total_us,min_us' \
        'prof-export calls run | prof-api -c level,name,count,total_us,min_us'
    agree 'prof-api run --by step,level -c +self_us' 'prof-export calls run | prof-api --by step,level -c +self_us'
    agree 'prof-api run -w ".duration_us > 3"' 'prof-export calls run | prof-api -w ".duration_us > 3"'
}

@test "kernels are not calls" {
    put k.csv name,type,core,start_us,duration_us a,A,AI_CORE,1,2
    try 1 'prof-api k.csv'
    says 'found kernels records' 'prof-export api'
}

@test "--level all takes the statistics of a rank that has no calls" {
    put run/api_statistic.csv 'Level,API Name,Time(us),Count' acl,copy,5,2
    agree 'prof-api run --level all' 'prof-export api run | prof-api --level all'
    try 1 'prof-api run --level framework'
    says 'no calls in run'
}

@test "a result that is empty or nameless by mistake is explained" {
    calls
    try 0 'prof-api c.csv --level ACL --no-header'
    says '"ACL" is none of all,framework,acl'
    put gaps.csv before,after,count,total_us Add,Mul,1,5
    try 1 'prof-api gaps.csv'
    says 'by neither level nor name'
    put run/trace_view.json '[{"ph":"X","name":"aten::add","cat":"cpu_op","ts":1,"dur":3}]'
    try 0 'prof-api run --no-header'
    prints
    says 'trace_view.json: holds no calls of CANN'
}
