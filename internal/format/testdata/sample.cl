// header

//gokernel:format 2
//gokernel:generation 1

//gokernel:kernel first 26347e07 name=first module=example.com/m fastmath grouped barriers seeks calls ?rewrites hashes=2,5
//	node arguments direct copied
//		link path=0,-1 to=s
//		link path=1 to=s#2
//	node s size=4 read written headers ?noaddress ?nocapacity ?compared ?noloops
//	node s#2 roomy
//		store path=1
//	node "a, b#1#3" shape=0a1b2c3d
//		link path=0 to=s map holds=1
//		choice a.b path=0 among=0
//	input s.n kind=scalar node=s offset=8 size=4 signed
//	input len(s) kind=length node=s
//	input notnil(s) kind=notnil node=s#2
//	input grid.x kind=grid
//	input group.z kind=group dim=2
//	input scale kind=scale
//	input parts kind=parts
//	input pass kind=pass
//	input cap(s) kind=capacity node=s#2
//	input maxprocs kind=maxprocs
//	input numcpu kind=numcpu
//	site "a b/k.go" line=3 message="i={int}{{{uint}{bool}{float32}{float64}{complex64}{complex128}{string}" negative="{{int}\n//gokernel:code" exhausts=heap
//	need float64
//	need "64-bit atomics"
//	need "exact float32 division"
//	table AAH/
//	?software float64 file=k.go lines=3,4 instead=float32
//	tag *.T ref=5 shape=4e5f6a7b
//	tag a/b.f func why="f calls os.Exit"
//	result 7 size=24 pointers=0,1,2,1
//	constant 6 size=8 pointers=0,1
//		data YWJjZGVmZ2g
//	original variable=1
//	original variable=2
//	original from=1 at=8 back=4 ref=6 offset=2 size=3
//	deferred fill.Barrier
//	unset urlstrictcolons
//	linked example.com/lib@v1.2.0
//	step %1 = add s.n [min,7]
//	step %2 = sub %1 s.n
//	step %3 = mul %2 s.n
//	step %4 = div %3 s.n
//	step %5 = rem %4 s.n
//	step %6 = shl %5 s.n
//	step %7 = shr %6 s.n
//	step %8 = and %7 s.n
//	step %9 = or %8 s.n
//	step %10 = xor %9 s.n
//	step %11 = min %10 s.n
//	step %12 = max %11 s.n
//	step %13 = union %12 s.n
//	step %14 = meet %13 s.n
//	step %15 = atleast %14 s.n
//	step %16 = atmost %15 s.n
//	step %17 = above %16 s.n
//	step %18 = below %17 s.n
//	step %19 = except %18 s.n
//	step %20 = fit %19 s.n
//	step %21 = ifnatural %20 s.n
//	step %22 = log2 %21 s.n
//	step %23 = reciprocal %22 s.n
//	variant fast entry=first disjoint only=gpu threads=256 worth=%23,%1 team=64 tile=8,16,1 teams=8 scale=0,3,0 trips=%1 reach=512 least=1 passes=2 partials=64
//+ ?quiet current="arguments,a,, b#1#3,s#2" dims=xz per=4,1,1 group=32,8,1 local=16 private=32
//		param value of=len(s) size=8
//		param computed of=%23 size=4
//		param origin of=x size=4
//		param buffer of=arguments
//		param offset of=s#2 size=8
//		param arena
//		param table
//		param headers
//		param headersoffset of=s size=8
//		param local of=s.n
//		param faults
//		param launch size=4
//		param prints
//		param partials
//		param heap
//		param stackbytes size=8
//		param heapstart size=8
//		param heapunits size=4
//		param resultsstart size=8
//		param resultunits size=4
//		require %23 in [0,max]
//		?hardware "64-bit atomics" file=k.go lines=5 what="an add" instead="32 bits" checked
//		fill node=s count=%23

//gokernel:code shared
SHARED

//gokernel:code first shared
FIRST

//gokernel:?sources first 8bee5778
//	package p module=example.com/m dir=a/p tests absent="T.Area min"
//		decl table file=p.go sum=0123 head fixed writes=1
//			import bits path=math/bits

//gokernel:end
