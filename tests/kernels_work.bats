#!/usr/bin/env bats
# Whether a kernel is slow for its size: work, bytes, the roofline, limits and means.
# shellcheck disable=SC2016

load helper

KERNEL=name,type,duration_us,input_shapes,input_dtypes,input_formats,output_shapes,output_dtypes,output_formats
CALL=name,duration_us,op,op_id,op_shapes,op_dtypes
BF=c10::BFloat16
CHIPS=vendor,model,cube_fp16_tflops,cube_fp32_tflops,cube_tf32_tflops,hbm_bandwidth,dies

# each COLUMNS [OPTION]...: those figures of each kernel of k.csv, by name.
each() {
    try 0 "prof-kernels k.csv --by name --sort name --no-header -c name,$1 ${*:2}"
}

@test "bytes are those of the inputs and outputs, by their types" {
    put k.csv "$KERNEL" \
        'a,Cast,2,1000x4,FLOAT,ND,1000x4,DT_BF16,ND' \
        'b,Mul,1,1000;,FLOAT16;FLOAT16,ND;ND,1000,FLOAT16,ND' \
        'c,ReduceSum,1,1000;1,INT32;INT64,ND;ND,,INT32,ND' \
        'd,MyQuant,1,1000;1000,DT_FLOAT8_E4M3FN;BOOL,ND;ND,1001,INT4,ND' \
        'e,ZerosLike,1,1000,FLOAT,ND,1000,FLOAT,ND' \
        'f,ApplyAdamWV2,1,100;100;100;100;1,FLOAT;FLOAT;FLOAT;FLOAT;INT64,,,,' \
        "g,ConcatD,1,$(printf '10;%.0s' {1..39})10,$(printf 'INT8;%.0s' {1..39})INT8,,400,INT8," \
        'h,MatMul,1,2x2x16x16;2x2x16x16,FLOAT16;FLOAT16,FRACTAL_NZ;FRACTAL_NZ,2x2x16x16,FLOAT16,FRACTAL_NZ'
    each moved_bytes,gb_per_s
    prints a,24000,12.000 b,4000,4.000 c,4008,4.008 d,2501,2.501 e,4000,4.000 f,2800,2.800 \
        g,800,0.800 h,6144,6.144
    says_nothing
}

@test "there are no bytes where shapes do not tell them" {
    put k.csv "$KERNEL" \
        'a,GatherV2,1,1000x8;2,FLOAT;INT32,,2x8,FLOAT,' \
        'b,StridedSliceD,1,1000,FLOAT,,10,FLOAT,' \
        'c,GroupedMatmul,1,8x8;4x8x8,FLOAT;FLOAT,,8x8,FLOAT,' \
        'd,FusedInferAttentionScore,1,1x8;100x8,FLOAT;FLOAT,,1x8,FLOAT,' \
        'e,Add,1,10;10,FLOAT;UNKNOWN,,10,FLOAT,' \
        'f,Add,1,-1x10;10,FLOAT;FLOAT,,10,FLOAT,' \
        'g,Add,1,10;10,FLOAT;FLOAT,,,,' \
        'h,Add,1,4000000000x4000000000,FLOAT,,10,FLOAT,' \
        'i,MyUpdate,1,100000000,FLOAT,,10,FLOAT,' \
        'j,MatMul,1,10x50;40x10,FLOAT;FLOAT,,10x10,FLOAT,' \
        'k,Add,1,1x1x1x1x1x1x1x1x1,FLOAT,,1,FLOAT,'
    each moved_bytes,gb_per_s,gflop
    prints {a..k},,,
}

@test "a sum that leaves out kernels says so, and its rate leaves out their time" {
    put k.csv "$KERNEL" 'a,MatMul,1,100x500;500x10,INT8;INT8,,100x10,INT8,' 'b,MatMul,9,,,,,,' \
        'c,Exp,1,2000,INT8,,2000,INT8,'
    try 0 'prof-kernels k.csv --by type -c type,gflop,tflops,moved_bytes,gb_per_s --no-header'
    prints MatMul,0.001,1.000,56000,56.000 Exp,,,4000,4.000
    says 'gflop leaves out' 'moved_bytes leaves out' 'group, "MatMul", they take 90%'
    try 0 'prof-kernels k.csv --by type -c gflop -n 0 --strict'
    try 0 'prof-kernels k.csv --name a -c gflop --strict'
    try 0 'prof-kernels k.csv --by none -c gflop,tflops --no-header'
    prints 0.001,
}

@test "attention in each layout: half with a mask, and 2.5 times backward" {
    local stats=2x4x1000x8 forward=FlashAttentionScore
    put k.csv name,type,duration_us,input_shapes,output_shapes \
        "a,$forward,1,1000x2x500;1000x2x250;1000x2x250;;;;2048x2048,$stats;$stats;;1000x2x500" \
        "b,$forward,1,2x1000x500;2x1000x500;2x1000x500;;;;,$stats;$stats;;2x1000x500" \
        "c,$forward,1,2x4x1000x125;2x1x3000x125;2x1x3000x125,$stats;$stats;;2x4x1000x125" \
        "d,$forward,1,2x1000x4x150;2x1000x4x150;2x1000x4x100;;;;1000x1000,$stats;$stats;;2x1000x4x100" \
        "e,${forward}Grad,1,1000x2x500;1000x2x250;1000x2x250;1000x2x500;2048x2048;$stats;$stats," \
        "f,${forward}Grad,1,1000x2x500;1000x2x250;1000x2x250;1000x2x500;$stats;$stats,"
    each gflop
    prints a,2.000 b,4.000 c,12.000 d,2.000 e,5.000 f,10.000
    each gflop --no-causal
    prints a,4.000 b,4.000 c,12.000 d,4.000 e,10.000 f,10.000
}

@test "attention that is packed, ambiguous or masked over a rectangle has no figure" {
    put k.csv name,type,duration_us,input_shapes,output_shapes \
        'a,FlashAttentionScore,1,1000x4x128;1000x4x128;1000x4x128,1000x4x8;1000x4x8;;1000x4x128' \
        'b,FlashAttentionScore,1,1000x2x512;1000x2x512;1000x2x512,64000;64000;;1024000' \
        'c,FlashAttentionScore,1,1x8x8x64;1x2x4096x64;1x2x4096x64,1x8x8x8;1x8x8x8;;1x8x8x64' \
        'd,FlashAttentionScore,1,100x1x64;900x1x64;900x1x64;;;;100x900,1x1x100x8;1x1x100x8;;100x1x64' \
        'e,FlashAttentionScore,1,100x1x64;100x1x64;100x1x64,'
    each gflop,tflops
    prints {a..e},,
}

@test "convolutions count each weight at each position of the output" {
    local x=32x48x13x13x8 w=432x16x16x8 y=32x32x13x13x8
    put k.csv name,type,duration_us,input_shapes,input_formats,output_shapes,output_formats \
        "a,Conv2D,1,$x;$w;256,NC1HWC0;FRACTAL_Z;NCHW,$y,NC1HWC0" \
        "b,Conv2DBackpropInput,1,4;$w;$y,NCHW;FRACTAL_Z;NC1HWC0,$x,NC1HWC0" \
        "c,Conv2DBackpropFilter,1,$x;4;$y,NC1HWC0;NCHW;NC1HWC0,$w,FRACTAL_Z" \
        'd,Conv2D,1,32x384x26x26;256x384x3x3,NCHW;NCHW,32x256x13x13,NCHW' \
        'e,Conv2D,1,32x13x13x384;3x3x384x256,NHWC;HWCN,32x13x13x256,NHWC' \
        'f,Conv3D,1,2x16x48x13x13x8;432x16x16x8,NDC1HWC0;FRACTAL_Z_3D,2x16x32x13x13x8,NDC1HWC0' \
        'image,Conv2D,1,32x1x224x224x8;121x4x16x8,NC1HWC0;FRACTAL_Z,32x8x55x55x8,NC1HWC0' \
        'in groups,Conv2D,1,8x16x13x13x16;144x1x16x16,NC1HWC0;FRACTAL_Z,8x16x13x13x16,NC1HWC0' \
        "no output,Conv2D,1,$x;$w,NC1HWC0;FRACTAL_Z,,"
    each gflop
    prints {a..f},9.569 image, 'in groups,' 'no output,'
}

@test "a kernel without shapes takes the work of its operator" {
    local q=2x1000x4x125 three="$BF;$BF;$BF"
    put k.csv "$CALL" \
        "a,1,aten::mm,1,1000x500;500x2000,$BF;$BF" \
        "b,1,aten::addmm,2,2000;1000x500;500x2000;;,float;float;float;Scalar;Scalar" \
        "c,1,aten::baddbmm,3,1;3x1000x500;3x500x2000;;,$three;Scalar;Scalar" \
        "d,1,aten::_flash_attention_forward,4,$q;$q;$q;;,$three;;Scalar" \
        "e,1,aten::_flash_attention_backward,5,$q;$q;$q;$q;$q,$three;$BF;$BF" \
        "f,1,aten::_scaled_dot_product_cudnn_attention,6,2x4x1000x125;2x4x500x125;2x4x500x125,$three" \
        "g,1,aten::convolution_backward,7,10x100x10x10;10x100x20x20;100x100x5x5;,$three;ScalarList" \
        "h,1,aten::cudnn_convolution_transpose,8,10x100x10x10;100x200x5x5,$BF;$BF" \
        "i,1,aten::mul,9,1000;50x1,$BF;float" \
        "j,1,aten::copy_,10,1000;1000;,$BF;float;Scalar" \
        "k,1,aten::convolution_backward,11,10x100x10x10;10x3x20x20;100x3x5x5,$three"
    each gflop,moved_bytes
    prints a,2.000,7000000 b,2.000,14008000 c,6.000,21000002 d,2.000,8000000 e,5.000,16000000 \
        f,2.000,6000000 g,1.000,2800000 h,1.000, i,,202200 j,,6000 k,0.015,278000
}

@test "each attention operator is causal as its own argument says" {
    local q=2x1000x4x125 t=2x4x1000x125 op position shapes no yes full half before
    while read -r op position shapes no yes full half; do
        before=$(printf "%${position}s" | tr ' ' ';')
        put k.csv "$CALL,op_values" "a,1,$op,1,$shapes,,$before$no" "b,1,$op,2,$shapes,,$before$yes" \
            "c,1,$op,3,$shapes,,$before;$no"
        each gflop </dev/null
        prints "a,$full" "b,$half" "c,$half"
        each gflop --no-causal </dev/null
        prints {a..c},"$full"
    done <<EOF
aten::_flash_attention_forward 8 $q;$q;$q False True 4.000 2.000
flash_attn::_flash_attn_forward 5 $q;$q;$q False True 4.000 2.000
aten::_efficient_attention_forward 9 $q;$q;$q 0 1 4.000 2.000
aten::_cudnn_attention_forward 10 $t;$t;$t False True 4.000 2.000
aten::_scaled_dot_product_cudnn_attention 6 $t;$t;$t False True 4.000 2.000
aten::_flash_attention_backward 11 $q;$q;$q;$q;$q False True 10.000 5.000
flash_attn::_flash_attn_backward 11 $q;$q;$q;$q;$q False True 10.000 5.000
aten::_efficient_attention_backward 14 $q;$q;$q;$q;;$q 0 2 10.000 5.000
aten::_cudnn_attention_backward 14 $t;$t;$t;$t;$t False True 10.000 5.000
EOF
    put k.csv "$CALL,op_values" "a,1,aten::_flash_attention_forward,1,2x500x4x125;$q;$q,,;;;;;;;;True" \
        "b,1,aten::_flash_attention_forward,2,2x1x4x125;$q;$q,,;;;;;;;;True"
    each gflop
    prints a, b,0.004
}

# Each forward one but the depthwise has 10 x 100 x 10 x 20 outputs, of 100 x 5 x 5 weights each.
@test "a convolution's arguments give its output, and which gradients it computes" {
    local x=10x100x20x20 w=100x100x5x5 y=10x100x10x10 two="$BF;$BF"
    put k.csv "$CALL,op_values" \
        "a,1,aten::cudnn_convolution,1,$x;$w,$two,;;2x2;2x1;1x1;1" \
        "b,1,aten::miopen_convolution,2,$x;$w,$two,;;;4;2x1;2x2;1" \
        "c,1,aten::_convolution,3,10x400x20x20;$w,$two,;;;2x1;2x2;1x1;False;0x0;4" \
        "d,1,aten::_conv_depthwise2d,4,$x;100x1x5x5,$two,;;5x5;;2x1;2x2;1x1" \
        "e,1,aten::convolution_backward,5,$y;$x;$w,$two;$BF,;;;;;;;False;;1;FalsexTruexTrue" \
        "f,1,aten::convolution_backward,6,$y;$x;$w,$two;$BF,;;;;;;;True;;1;TruexTruexFalse" \
        "g,1,aten::convolution_backward,7,$y;10x3x20x20;100x3x5x5,$two;$BF,;;;;;;;False;;1;TruexTruexFalse" \
        "h,1,aten::cudnn_convolution,8,$x;$w,$two,;;2x2;0x1;1x1;1" \
        "i,1,aten::cudnn_convolution,9,$x;$w,$two,;;0x0;1x1;9x9;1" \
        "j,1,aten::_convolution,10,$x;$w,$two,;;;1x1;0x0;1x1;True"
    each gflop
    prints {a..c},1.000 d,0.010 e,0.500 f,4.000 g,0.030 {h..j},
    each moved_bytes -n 1
    prints a,1700000
}

@test "by origin, helpers are part of the cost, and unknown work leaves no rate" {
    local product='MatMul,10,1000x500;500x2000,1000x2000'
    put k.csv op,core,type,duration_us,input_shapes,output_shapes {a,b}",AI_CORE,$product" \
        {a,b},AI_CORE,TransData,30,8,8 b,AI_CORE,GroupedMatmul,1,8,8 "c,GPU,$product" c,GPU,my_gemm,1,,
    try 0 'prof-kernels k.csv --by op --sort op -c op,gflop,tflops --no-header'
    prints a,2.000,50.000 {b,c},2.000,
    try 0 'prof-kernels k.csv -w ".op == \"a\"" --by core -c gflop,tflops --no-header'
    prints 2.000,
}

@test "a first layer's filter is taken from its operator" {
    put k.csv name,type,duration_us,input_shapes,input_formats,output_shapes,output_formats,op,op_shapes \
        'a,Conv2D,1,32x1x224x224x8;121x4x16x8,NC1HWC0;FRACTAL_Z,32x8x55x55x8,NC1HWC0,aten::_convolution,32x3x224x224;64x3x11x11'
    each gflop
    prints a,4.498
}

@test "an operator whose shapes do not tell gives no figure" {
    put k.csv "$CALL" \
        'a,1,aten::mm,1,1000x500;400x2000,float;float' \
        'b,1,aten::mm,2,,' \
        'c,1,aten::mm,,1000x500;500x2000,float;float' \
        'd,1,aten::cudnn_convolution,4,8x64x56x56;64x64x3x3,float;float' \
        'e,1,aten::_flash_attention_forward,5,900x4x64;900x4x64;900x4x64;3;3,float;float;float;int;int' \
        'f,1,aten::_efficient_attention_forward,6,1x900x4x64;1x900x4x64;1x900x4x64;;3,float;float;float;;int' \
        'g,1,aten::index_select,7,1000x64;;2,float;Scalar;long int' \
        'h,1,aten::mm,8,3000000000x3000000000;3000000000x2,float;float'
    each gflop,tflops,moved_bytes
    prints {a..h},,,
}

@test "a call counts once, and no key or selection raises its rate" {
    local call='aten::mm,7,1000x500;500x2000,float;float' selection
    put k.csv "rank,start_us,type,$CALL" "0,10,Main,main,30,$call" '0,20,Main,early,50,,,,' \
        "1,10,Main,main,30,$call" "0,50,Tail,tail,10,$call" "1,50,Tail,tail,10,$call"
    try 0 'prof-kernels k.csv --by op -c op,gflop,tflops,moved_bytes --no-header'
    prints aten::mm,4.000,50.000,28000000 ,,,
    try 0 'prof-kernels k.csv --by type -c type,gflop,tflops --no-header'
    prints Main,3.000,50.000 Tail,1.000,50.000
    for selection in '--name tail' '--type Tail' '-w ".duration_us < 20"' '--time 45..'; do
        try 0 "prof-kernels $selection --by none -c count,gflop,tflops --no-header <k.csv"
        prints 2,1.000,50.000
    done
    try 0 'prof-kernels k.csv k.csv --name tail -c gflop,tflops --no-header'
    prints 2.000,50.000
    try 0 'prof-kernels k.csv -w "length > 0 and .name == \"tail\"" -c count,tflops --no-header'
    prints 2,
    says '--where needs more than the usual columns'
    try 0 'cut -d, -f1-6,8- k.csv | prof-kernels --by op -c op,gflop --no-header'
    prints aten::mm, ,
    says 'without op or op_id' 'op_values: 4'
    try 0 'prof-kernels k.csv -w ".hf32 == \"NO\"" -c tflops --no-header'
    says 'no column "hf32" to select by'
}

@test "a call whose kernels have shapes is not counted again" {
    local call='aten::mm,7,1000x500;500x2000,float;float'
    put k.csv type,duration_us,input_shapes,output_shapes,op,op_id,op_shapes,op_dtypes \
        "MemSet,1,,,$call" "MatMul,20,1000x500;500x2000,1000x2000,$call"
    try 0 'prof-kernels k.csv --by type -c type,gflop,tflops --no-header'
    prints MatMul,2.000,100.000 MemSet,,
}

@test "calls far apart are put together in flat memory, alike on any number of threads" {
    need_plain_build
    awk -v header="$CALL" 'BEGIN { print header; for (i = 0; i < 6e5; i++)
        print "k" i % 7 "," 1 + i % 11 ",aten::mm," i % 2e5 ",10x10;10x10,float;float" }' >k.csv
    peak_under 20000 prof-kernels k.csv --by none -c moved_bytes --no-header -j 2
    same "$(<peak.out)" 240000000
    agree 'prof-kernels k.csv --by name -c +moved_bytes -j 1' 'prof-kernels k.csv --by name -c +moved_bytes -j 3'
}

@test "the roofline is the longer of computing and moving, at the peak for the type of data" {
    local product='1000x1000;1000x1000'
    put chips.csv "$CHIPS" A,One,100,10,50,1, A,Two,200,20,100,2,2
    put k.csv name,type,duration_us,hf32,input_shapes,input_dtypes,output_shapes,output_dtypes \
        "a,MatMul,40,NO,$product,FLOAT16;FLOAT16,1000x1000,FLOAT16" \
        "b,MatMul,250,NO,$product,FLOAT;FLOAT,1000x1000,FLOAT" \
        "c,MatMul,100,YES,$product,FLOAT;FLOAT,1000x1000,FLOAT" \
        'd,MatMul,10,NO,1x1000;1000x1000,FLOAT16;FLOAT16,1x1000,FLOAT16' \
        'e,Exp,10,NO,1000000,FLOAT,1000000,FLOAT' \
        'f,GatherV2,10,NO,1000000;1,FLOAT;INT32,1,FLOAT'
    for chip in One Two; do
        each roofline_pct --devices chips.csv --chip "$chip"
        prints a,50.00 b,80.00 c,40.00 d,20.04 e,80.00 f,
        says_nothing
    done
    try 0 'prof-kernels k.csv --by none --devices chips.csv --chip one -c roofline_pct --no-header'
    prints 65.85
}

@test "the roofline never exceeds 100%, and says why" {
    put k.csv name,type,duration_us,input_shapes,input_dtypes,output_shapes,output_dtypes \
        'a,Exp,1,1000000,FLOAT,1000000,FLOAT' \
        'b,MatMul,1,1000x1000;1000x1000,FLOAT16;FLOAT16,1000x1000,FLOAT16' \
        'c,QuantBatchMatmulV3,100,1000x1000;1000x1000,INT8;INT8,1000x1000,FLOAT16'
    each roofline_pct --chip 910B3
    prints a,100.00 b, c,
    says 'another chip: 1' 'is that the chip? 1' 'no peak rate'
}

@test "fp32 has no peak without hf32, nor a group a roofline without most of its time" {
    put chips.csv "$CHIPS" A,One,100,10,50,1,
    put k.csv name,type,duration_us,input_shapes,input_dtypes,output_shapes,output_dtypes \
        'a,MatMul,250,1000x1000;1000x1000,FLOAT;FLOAT,1000x1000,FLOAT' {a,b},Exp,10,1000000,FLOAT,1000000,FLOAT
    each roofline_pct --devices chips.csv --chip One
    prints a, b,80.00
    says 'no hf32 says'
}

@test "--chip brings its column, and is needed for it" {
    put k.csv "$KERNEL" 'a,Exp,10,1000000,FLOAT,ND,1000000,FLOAT,ND'
    try 0 'prof-kernels k.csv --chip 910b3 | cut -d, -f9-'
    prints share_pct,roofline_pct 100.00,50.00
    try 0 'prof-kernels k.csv --chip 910b3 -c +gb_per_s,roofline_pct | cut -d, -f10-'
    prints gb_per_s,roofline_pct 800.000,50.00
    try 2 'prof-kernels k.csv --sort roofline_pct'
    says 'needs --chip'
    try 2 'prof-kernels k.csv --chip Z80'
    says 'unknown chip "Z80"' 'Ascend 910B3'
    put chips.csv "$CHIPS" A,One,100,,,,
    try 1 'prof-kernels k.csv --devices chips.csv --chip One'
    says 'no hbm_bandwidth'
    try 2 'prof-kernels k.csv --devices chips.csv'
    says 'needs --chip'
}

@test "a pipe is the limit from 80% on" {
    put k.csv name,duration_us,aic_us,aic_mac_us,aic_fixpipe_us,aiv_us,aiv_vec_us,aiv_scalar_us,aiv_mte2_us \
        a,100,100,80,,,,, b,100,100,79.99,,,,, c,100,100,10,90,,,, d,100,,,,100,85,1,1 \
        e,100,,,,100,1,95,1 f,100,,,,100,1,1,95 g,100,,,,,,,
    each limit
    prints a,compute b,none c,memory d,compute e,scalar f,memory g,
}

@test "--mean weighs any numeric column by duration, over the kernels that have it" {
    put k.csv 'Type,Duration(us),Block Dim,aic_mac_time(us),cube_utilization(%)' \
        A,1,8,1,10.5 A,3,40,2,50.5 A,4,N/A,N/A,N/A B,1,N/A,N/A,N/A
    try 0 'prof-kernels k.csv --mean "block_dim,aic_mac_us,cube_utilization(%)" | cut -d, -f1,10-'
    prints type,mean_block_dim,mean_aic_mac_us,mean_cube_utilization_pct A,32.0000,1.750,40.5000 B,,,
    try 0 'prof-kernels k.csv --mean block_dim --sort -mean_block_dim -c type,mean_block_dim -n 1'
    prints type,mean_block_dim A,32.0000
    agree 'prof-kernels "$DEMO" --mean aic_mac_ratio,aiv_us -j 1' \
        'prof-export kernels "$DEMO" -c all | PROF_CHUNK_BYTES=999 prof-kernels --mean aic_mac_ratio,aiv_us -j 3'
}

@test "--mean refuses what is no quantity" {
    put k.csv type,duration_us,score A,1,2 A,1,high
    for list in type start_us colour score,score 'score,' ''; do
        try 2 "prof-kernels k.csv --mean '$list'"
    done
    try 1 'prof-kernels k.csv --mean score'
    says 'k.csv:3: score: expected a number' high
    try 2 'prof-kernels k.csv | prof-kernels --by type -c +gflop'
    says 'gflop cannot be merged'
}
