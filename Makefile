export CGO_ENABLED = 0

VERSION ?= v0.1.0
LINTER = github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
GOLANGCI_LINT ?= build/$(notdir $(LINTER))/golangci-lint

# Tests that run on the device of GOKERNEL_DEVICE, and so twice. The others open both kinds themselves.
EITHER_DEVICE = ./examples/... ./parallel/... ./internal/collective
# Tests that need no OpenCL.
NO_DEVICE = ./translate/... ./mapping/... ./internal/format/... ./internal/region
CONCURRENT = ./runtime/... ./kernel/...

# Tests that mostly wait for a compiler or a simulator. make test-long runs them, so that make test stays short.
LONG = TestScripts/^(constraints|expected|install|linked|selftest)$$|TestCorpus/(oclgrind|interpreter|largest)|TestRandomKernels|TestEverydayKernelsReachEverySchedule
LONG := $(LONG)|TestEveryTypeByKey|TestKernelsWithALowerLimit|TestSortOfAnyElements|TestTrips

.PHONY: demo test test-long test-beam generate check lint dist

demo:
	go generate ./examples/mandelbrot
	@scripts/need opencl >/dev/null || echo "Running on the Go device instead."
	go run ./examples/mandelbrot -o mandelbrot.png

# These run all that the system has the tools for, and name the rest.
test test-long:
	@scripts/with-tools $(MAKE) --no-print-directory run-$@

has = $(if $(filter $1,$(TEST_LACKS)),,yes)

# On arm64, Go fuses x*y + z, and a device does not. Tests compare the two bit for bit, so there Go is told not to.
ifeq ($(shell go env GOARCH),arm64)
run-test run-test-long test-beam test-modules fuzz: export GOCOMPILEDEBUG = fmahash=qn
endif

.PHONY: run-test run-test-long
run-test:
ifeq ($(call has,opencl),yes)
	GOKERNEL_DEVICE=opencl go test -timeout 20m -skip '$(LONG)' ./...
else
	go test $(NO_DEVICE)
endif
	GOKERNEL_DEVICE=go go test $(EITHER_DEVICE)

run-test-long:
ifeq ($(call has,opencl),yes)
	GOKERNEL_DEVICE=opencl go test -timeout 20m -run '$(LONG)' ./cmd/gokernel ./internal/cmd/fuzz ./internal/test/conformance
	GOKERNEL_DEVICE=opencl go test -run '$(LONG)' ./parallel ./internal/collective ./examples/trips
	$(call masked,go test -count 1 ./examples/mandelbrot ./examples/blackscholes ./examples/nbody ./examples/histogram)
ifeq ($(call has,gcc),yes)
	CGO_ENABLED=1 go test -race $(CONCURRENT)
endif
endif

# The corpus, parallel and 500 random kernels on Intel's CPU runtime and on PoCL 7; then the examples' kernels, through
# the compilers for GPUs that we lack. The short form has a sample of each.
DRIVERS = build/drivers/intel/etc/OpenCL/vendors build/drivers/pocl/etc/OpenCL/vendors
OCLOC = build/drivers/ocloc/ocloc
ALL_KERNELS = $$(find examples -name gokernel_gen.cl) parallel/gokernel_gen.cl
SOME_KERNELS = examples/mandelbrot/gokernel_gen.cl examples/matmul/gokernel_gen.cl
.PHONY: test-drivers test-drivers-short
test-drivers test-drivers-short: $(DRIVERS) $(OCLOC)
	@scripts/need opencl clang
	scripts/test-drivers $(findstring short,$@) $(DRIVERS)
	go run ./internal/cmd/offline -ocloc $(OCLOC) $(if $(findstring short,$@),$(SOME_KERNELS),$(ALL_KERNELS))

build/drivers/%/etc/OpenCL/vendors:
	@scripts/get-driver $* build/drivers/$*

$(OCLOC):
	@scripts/get-driver ocloc $(@D)

# The demo, the examples, parallel and the corpus, with an M1's limits and then an Iris Xe's. ALSO is one more command to
# run under each. make test-long has a few of the examples.
masked = for mask in m1 irisxe; do GOKERNEL_TEST_MASK=$$mask GOKERNEL_DEVICE=opencl $1 || exit; done
.PHONY: test-masks
test-masks:
	@scripts/need opencl
	$(call masked,$(MAKE) --no-print-directory demo)
	$(call masked,go test -count 1 -timeout 1h ./examples/... ./parallel)
	$(call masked,go test -count 1 -timeout 1h ./internal/test/conformance -run '^TestCorpus$$/(opencl|largest)')
	$(if $(ALSO),$(call masked,$(ALSO)))

# Software floats beside the hardware on 10⁸ operands: as Go, and then as C on the device.
.PHONY: test-floats
test-floats:
	@scripts/need opencl
	go test -timeout 1h ./internal/software/ieee -operands 100000000
	go test -timeout 1h ./internal/software -run UnderMasks -operands 100000000

# Beam is a module of its own, and a large download.
test-beam:
	@scripts/need opencl
	cd examples/beam && GOKERNEL_DEVICE=opencl go test ./...

# Call sites in other people's modules, beside Go. To rewrite docs/modules.md: make test-modules MODULES=-update
.PHONY: test-modules
test-modules:
	@scripts/need opencl
	cd internal/test/modules && go test -count 1 -timeout 1h . $(MODULES)

# Translates every function of docs/library.md, and rewrites its tables. For some packages: make library WALK='fmt|time'
WALK ?= .
.PHONY: library
library:
	go test -timeout 1h ./internal/test/conformance -run '^TestLibrary$$' -update -walk '$(WALK)'

generate:
	go run ./translate/internal/cmd/software
	go run ./cmd/gokernel generate ./...
	cd examples/beam && go tool gokernel generate ./...

check:
	go run ./cmd/gokernel check ./...
	cd examples/beam && go tool gokernel check ./...

lint: $(GOLANGCI_LINT)
	go mod tidy -diff
	go vet ./...
	go build -o build/ ./cmd/gokernel-vet
	go vet -vettool=build/gokernel-vet ./examples/... ./parallel
	$(GOLANGCI_LINT) run

# Installed by version, which keeps it out of go.mod.
build/%/golangci-lint:
	GOBIN="$(CURDIR)/$(@D)" go install $(LINTER)

dist:
	go run ./internal/cmd/dist $(VERSION)

# Random kernels beside Go. For more of them, or others: make fuzz FUZZ='-seed 50000 -language 7000'
.PHONY: fuzz
fuzz:
	@scripts/need opencl clang
	go run ./internal/cmd/fuzz $(FUZZ)

# Bugs planted in the compiler, each of which its checks must catch and name. For some: make planted PLANTED='alias widen'
.PHONY: planted
planted:
	go run ./internal/cmd/planted $(PLANTED)

.PHONY: soak
soak:
	@scripts/need opencl
	go test ./runtime -run '^TestSoak$$' -v -soak 100000

# Options go in BENCH, as in: make bench BENCH='-run product -peers python3'
.PHONY: bench
bench:
	@scripts/need opencl
	go run ./bench $(BENCH)

# Plain kernels beside PyTorch, on a GPU. Options go in BENCH, as in: make bench-everyday BENCH='-run softmax'
.PHONY: bench-everyday
bench-everyday:
	@scripts/need opencl
	go run ./bench/everyday $(BENCH)
