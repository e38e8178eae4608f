module github.com/gokernel/gokernel/internal/test/modules

go 1.26.0

require (
	github.com/Masterminds/semver/v3 v3.5.0
	github.com/RoaringBitmap/roaring/v2 v2.36.0
	github.com/agnivade/levenshtein v1.2.2
	github.com/bits-and-blooms/bitset v1.30.1
	github.com/bits-and-blooms/bloom/v3 v3.7.2
	github.com/buger/jsonparser v1.6.1
	github.com/cespare/xxhash/v2 v2.3.0
	github.com/cockroachdb/apd/v3 v3.2.3
	github.com/dustin/go-humanize v1.1.0
	github.com/emirpasic/gods v1.18.1
	github.com/go-gl/mathgl v1.2.0
	github.com/gobwas/glob v1.1.0
	github.com/gokernel/gokernel v0.0.0
	github.com/golang/geo v0.0.0-20261029132150-f51d36688936
	github.com/golang/snappy v1.0.0
	github.com/google/btree v1.1.3
	github.com/google/uuid v1.6.0
	github.com/hashicorp/go-version v1.9.0
	github.com/holiman/uint256 v1.3.2
	github.com/lucasb-eyer/go-colorful v1.5.0
	github.com/mattn/go-runewidth v0.0.34
	github.com/mitchellh/mapstructure v1.5.0
	github.com/mmcloughlin/geohash v0.10.0
	github.com/montanaflynn/stats v0.16.2
	github.com/mr-tron/base58 v1.3.1
	github.com/oklog/ulid/v2 v2.1.2
	github.com/paulmach/orb v0.14.0
	github.com/pierrec/lz4/v4 v4.2.0
	github.com/pkg/errors v0.9.1
	github.com/rivo/uniseg v0.4.7
	github.com/samber/lo v1.53.0
	github.com/shopspring/decimal v1.6.0
	github.com/spaolacci/murmur3 v1.1.0
	github.com/tidwall/gjson v1.21.0
	github.com/valyala/fastjson v1.6.10
	github.com/xrash/smetrics v0.0.0-20261013231157-39c47d93efba
	github.com/zeebo/blake3 v0.3.0
	github.com/zeebo/xxh3 v1.2.1
	golang.org/x/crypto v0.62.0
	golang.org/x/net v0.65.0
	golang.org/x/text v0.45.0
	gonum.org/v1/gonum v0.17.0
	google.golang.org/protobuf v1.36.12
	lukechampine.com/blake3 v1.5.3
)

require (
	github.com/clipperhouse/uax29/v2 v2.2.0 // indirect
	github.com/ebitengine/purego v0.11.3 // indirect
	github.com/klauspost/cpuid/v2 v2.0.9 // indirect
	github.com/mschoch/smat v0.2.0 // indirect
	github.com/tidwall/match v1.1.1 // indirect
	github.com/tidwall/pretty v1.3.0 // indirect
	golang.org/x/mod v0.43.0 // indirect
	golang.org/x/sync v0.25.0 // indirect
	golang.org/x/sys v0.51.0 // indirect
	golang.org/x/tools v0.53.0 // indirect
)

replace github.com/gokernel/gokernel => ../../..
