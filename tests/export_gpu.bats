#!/usr/bin/env bats
# PyTorch's traces of GPUs.
# shellcheck disable=SC2016

load helper
load events

ranked() {
    echo "\"distributedInfo\": {\"backend\": \"nccl\", \"rank\": $1, \"world_size\": 2}"
}

step() {
    span user_annotation ProfilerStep#3 1 1 0 100
    span gpu_user_annotation ProfilerStep#9 0 7 5 300
    span user_annotation forward 1 1 5 50
    span python_function 'model.py(12): forward' 1 1 6 45
    span python_function 'nn.Module: Linear_0' 1 1 7 44
    span python_function 'torch/nn/modules/linear.py(124): forward' 1 1 8 43
    span python_function '<built-in function linear>' 1 1 9 42
    op aten::linear 1 10 40
    op aten::cat 1 11 30 '"Input Dims":[[[2,3],[4]],[8,16],[]],"Input type":["TensorList","float","Scalar"],"Concrete Inputs":["","[1, 2]","True"]'
    gpu_kernel 'void at::native::(anonymous namespace)::cat<float, (1 > 2), f<int> >(int, char*)' 1 1 12 110 120 '"grid":[4,2,1]'
    gpu_kernel graphed 2 1 45 120 125
}

# collective NAME ID START END [OP [GROUP]]
collective() {
    gpu_kernel "$1" "$2" 1 "$2" "$3" "$4" "${5:+\"Collective name\":\"$5\",\"In msg nelems\":10,\"dtype\":\"BFloat16\",\"Group size\":2,\"Process Group Name\":\"${6:-0}\",\"Process Group Description\":\"dp\"}"
}

@test "kernels have a type, a step and the whole chain" {
    step | trace t.json '"schemaVersion": 1'
    try 0 'prof-export kernels t.json -c capture,device,step,stream,type,core,block_dim --no-header'
    prints t,0,3,7,at::native::cat,GPU,8 t,0,3,7,graphed,GPU,
    try 0 'prof-export kernels t.json -c op,top_op,range,module,source,op_shapes,op_dtypes,issue_us,delay_us --no-header'
    prints 'aten::cat,aten::linear,forward,Linear_0,model.py(12): forward,;8x16;,TensorList;float;Scalar,12.000,98.000' \
        ,,forward,,,,,45.000,75.000
    says 'no op is recorded for 1 of 2 computing kernels, 33.3% of their time'
    try 0 'prof-export kernels t.json -n 1 -c op_values --no-header'
    prints ';1x2;True'
}

@test "the members may come before or after the events, or be missing" {
    local members
    members="$(ranked 1), \"baseTimeNanoseconds\": 1751410836000000001"
    step | trace a/t.json "$members"
    step | trace b/t.json '' "$members"
    step | trace bare.json
    for file in a/t.json b/t.json b; do
        try 0 "prof-export kernels $file -r 1 -n 1 -c rank,start_us,duration_us,launch_us --no-header"
        prints 1,1751410836000110.001,10.000,1751410836000012.001
        try 0 "prof-export calls $file -n 1 -c rank,step,start_us --no-header"
        prints 1,3,1751410836000010.001
        try 0 "prof-export settings $file --name world_size -c rank,value --no-header"
        prints 1,2
    done
    agree 'prof-kernels a/t.json' 'prof-kernels bare.json'
    agree 'prof-kernels a/t.json' 'jq . a/t.json | gzip | prof-kernels'
}

@test "settings are found behind items that are no events" {
    { step; printf '%s\n' null '[1,[]]' '{}' 7; step; } | trace t.json '' "$(ranked 1)"
    try 0 'prof-export settings t.json --name world_size -c value --no-header'
    prints 2
}

@test "a folder of traces is a run, whatever their names" {
    step | trace run/b.json "$(ranked 0)"
    step | trace run/sub/a_1.17.pt.trace.json "$(ranked 1)"
    gzip run/sub/*
    put run/config.json '{"layers": [1, 2]}'
    try 0 'prof-export ranks run -c rank,capture,dir,framework,steps,has,path --no-header'
    says_nothing
    prints '0,b,.,pytorch,3,kernels;calls;api;steps,run/b.json' \
        '1,a_1.17,sub,pytorch,3,kernels;calls;api;steps,run/sub/a_1.17.pt.trace.json.gz'
    try 2 'prof-export kernels run -o run/b.json'
    try 0 'prof-export kernels run/sub'
    says 'missing from this job of 2 ranks' 'rank 0'
    : >run/c.json
    try 0 'prof-export kernels run'
    says 'run/c.json: the file is empty'
    : >run/d.pt.trace.json
    try 1 'prof-export kernels run'
    says 'run/d.pt.trace.json: the file is empty'
}

@test "an extension in capitals is one too" {
    step | trace run/v.JSON "$(ranked 0)"
    step | trace run/w.PT.TRACE.Json "$(ranked 1)"
    gzip run/w*
    for operands in run 'run/*'; do
        try 0 "prof-export ranks $operands -c rank,capture --no-header --strict"
        prints 0,v 1,w
    done
}

@test "a blank before each colon does not make a trace look like records" {
    step | trace a/t.json '"schemaVersion": 1'
    mkdir b
    sed 's/":/" : /g' a/t.json >b/t.json
    agree 'prof-export kernels a' 'prof-export kernels b'
    agree 'prof-kernels a/t.json' 'prof-kernels <b/t.json'
    try 0 'prof-kernels --by name -c name --no-header' <<<'{"name" : "traceEvents", "duration_us" : 1}'
    prints traceEvents
}

@test "beside an Ascend profile, a trace is not taken for one more rank" {
    put run/rank0/kernel_details.csv 'Name,Duration(us)' Add,1
    step | trace run/gpu.pt.trace.json "$(ranked 0)"
    try 0 'prof-export kernels run -c name --no-header'
    prints Add
    says 'gpu.pt.trace.json is passed over'
}

@test "copies are device-events, and calls say whether they synchronise" {
    { op aten::copy_ 1 1 9 && span cuda_runtime cudaMemcpyAsync 1 1 2 3 '"correlation":1' &&
        span gpu_memcpy 'Memcpy HtoD' 0 7 10 20 '"device":0,"stream":7,"correlation":1,"bytes":64' &&
        span cuda_runtime hipMemcpyWithStream 1 1 20 21 && span cuda_runtime cudaStreamSynchronize 1 1 22 23 &&
        span cuda_driver cuLaunchKernel 1 1 24 25 '"correlation":2' &&
        span kernel triton 0 7 30 31 '"correlation":2'; } | trace t.json
    try 0 'prof-export device-events t.json -c kind,name,duration_us,bytes,op --no-header'
    prints 'copy,Memcpy HtoD,10.000,64,aten::copy_'
    try 0 'prof-export kernels t.json -c name,launch_us --no-header'
    prints triton,24.000
    try 0 'prof-export calls t.json -c level,name,syncs --no-header'
    prints framework,aten::copy_,no runtime,cudaMemcpyAsync,no runtime,hipMemcpyWithStream,yes \
        runtime,cudaStreamSynchronize,yes runtime,cuLaunchKernel,no
}

@test "a group's n-th collective is matched across ranks, and one without a group is not" {
    local rank
    for rank in 0 1; do
        { span user_annotation ProfilerStep#1 1 1 0 50 &&
            collective 'ncclDevKernel_AllReduce_Sum(x)' 1 100 $((110 + rank * 20)) allreduce &&
            collective 'void rccl_main_kernel<1>(x)' 2 200 210 allreduce 5 &&
            collective ncclDevKernel_Generic 3 300 310 _allgather_base &&
            collective ncclDevKernel_SendRecv 4 400 410 send &&
            collective ncclKernel_Broadcast_RING 5 500 510; } | trace "run/$rank.json" "$(ranked $rank)"
    done
    try 0 'prof-export comm run -r 0 -c step,kind,op,name,group,group_id,group_size,bytes --no-header'
    prints 1,collective,allReduce,allReduce_0,dp,0,2,20 1,collective,allReduce,allReduce_0,dp,5,2,20 \
        1,collective,allGather,allGather_1,dp,0,2,20 1,p2p,send,,dp,0,2,20 \
        1,collective,broadcast,,,,,
    try 0 'prof-export comm run | prof-comm stragglers -c rank,caused_us --no-header'
    prints 0,20.000 1,0.000
}

@test "memory and tensors are the device's, in the order of time, named by their operator" {
    { op aten::empty 1 11 13 && op aten::mm 1 10 20 && allocated 30 500 -64 0 && allocated 12 500 64 64 &&
        allocated 30 500 32 32 && allocated 5 700 -8 0 && allocated 6 900 99 99 0; } | trace t.json '"schemaVersion": 1'
    try 0 'prof-export memory t.json -c component,time_us,allocated_bytes,reserved_bytes --no-header'
    prints PyTorch,5.000,0,4096 PyTorch,12.000,64,4096 PyTorch,30.000,0,4096 PyTorch,30.000,32,4096
    try 0 'prof-export tensors t.json -c name,bytes,alloc_us,release_us,duration_us --no-header'
    prints aten::mm,64,12.000,30.000,18.000 ,8,,5.000, ,32,30.000,,
}

@test "what a GPU's trace lacks is said in torch.profiler's words" {
    step | trace t.json '"with_stack": 1, "deviceProperties": [{"id": 0, "name": "H100"}]'
    try 1 'prof-memory t.json'
    says profile_memory=True
    try 1 'prof-comm links t.json'
    says 'no links' "only Ascend's profilers"
    try 0 'prof-export settings t.json -c setting,value --no-header'
    prints framework,pytorch with_stack,true chip,H100 accelerator,gpu
    op aten::add 1 1 2 | trace cpu.json '"schemaVersion": 1'
    try 1 'prof-kernels cpu.json'
    says ProfilerActivity.CUDA
}

@test "groups of one name are told apart by their ranks" {
    local rank
    for rank in 0 1 2 3; do
        collective ncclKernel 1 100 $((rank < 2 ? 110 : 510)) allreduce 1 |
            sed "s/\"dtype\"/\"Process Group Ranks\":\"[$((rank & 2)), $((rank | 1))]\",&/" |
            trace "run/$rank.json" "$(ranked $rank)"
    done
    try 0 'prof-comm run --by group_id -c group_id,count,wait_us --no-header'
    prints 1@2,2,0.000 1,2,0.000
}

@test "what PyTorch writes that is no JSON is mended, with one warning" {
    { op aten::mm 1 0 50 '"Process Group Description": ,"a": -nan, "b": N/A' &&
        span python_function 'C:\Users\me.py(3): say "hi" now' 1 1 0 60 &&
        span python_function $'<built-in \x01\xff>' 1 1 1 2 && gpu_kernel k 1 1 10 20 30; } |
        trace t.json '"schemaVersion": 1'
    try 0 'prof-export kernels t.json -c name,op,source --tsv --no-header'
    prints $'k\taten::mm\t"C:\\Users\\me.py(3): say ""hi"" now"'
    says 'not valid JSON, as PyTorch writes some: 5'
    try 1 'head -c 175 t.json | prof-export kernels'
    says 'cut off'
}

@test "calls without ids are linked by their arrows, and processes are kept apart" {
    { op aten::mm 1 0 50 && span cpu_op aten::other 2 1 5 45 &&
        span cuda_runtime hipLaunchKernel 1 1 10 11 '"External id":77' && flow ac2g s 77 1 1 10 &&
        span kernel k 0 7 20 30 '"External id":77' && flow ac2g f 77 0 7 20; } | trace t.json
    try 0 'prof-export kernels t.json -c op,launch_us --no-header'
    prints aten::mm,10.000
}

@test "a kernel that checkpointing runs again has its own module, and a call stack the user's line" {
    { span python_function 'nn.Module: Norm_0' 1 1 0 9 && op aten::layer_norm 1 1 8 &&
        op NormBackward0 2 20 50 && flow fwdbwd s 1 1 1 1 && flow fwdbwd f 1 1 2 20 &&
        span python_function 'nn.Module: Linear_0' 1 2 22 30 &&
        op aten::linear 2 23 29 '"Call stack":"<built-in function linear>;torch/nn/a.py(1): f;train.py(10): main;"' &&
        gpu_kernel again 1 2 24 60 61 && gpu_kernel gradient 2 2 40 61 62; } | trace t.json
    try 0 'prof-export kernels t.json -c name,module,source --no-header'
    prints 'again,Linear_0,train.py(10): main' gradient,Norm_0,
}

@test "events of memory without an address give levels, and no tensors" {
    allocated 1 500 64 64 | sed 's/"Addr":500,//' | trace t.json '"schemaVersion": 1'
    try 0 'prof-export tensors t.json --no-header'
    prints ''
    says 'have no address'
}
