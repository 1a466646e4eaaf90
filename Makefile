# The front door: `make demo`, `make test` and `make lint` install what they lack, and CMake does the building.
BUILD ?= build
CMAKE_OPTIONS ?=
PREFIX ?= /usr/local
PYTEST_OPTIONS ?=
# What bench/run is given; `BENCH=--help` explains it.
BENCH ?=
JOBS ?= $(shell nproc)
# Source and target engines for the acceptance cases: each engine is on each side once. PAIRS=all runs all twenty.
PAIRS ?= same:duckdb duckdb:postgresql postgresql:mysql mysql:sqlite sqlite:duckdb

ENGINES := duckdb sqlite postgresql mysql
ALL_PAIRS := $(foreach source,same $(ENGINES),$(addprefix $(source):,$(ENGINES)))
PAIR_TARGETS := $(addprefix cases-,$(subst :,-,$(if $(filter all,$(PAIRS)),$(ALL_PAIRS),$(PAIRS))))
LINTERS := lint-layers lint-format lint-shell lint-python lint-studio lint-c
PYTHON := /usr/bin/python3
COVERAGE := $(BUILD)-coverage
WEIR := $(abspath $(BUILD))/weir
PYTEST = WEIR=$(WEIR) $(PYTHON) -m pytest -q --numprocesses=$(JOBS) $(PYTEST_OPTIONS)

C_FILES = $(shell find src tests -name '*.[ch]')
SCRIPTS = $(shell find .ci bench examples packaging scripts tests -type f -perm -u+x 2>/dev/null)
written_in = $(shell awk 'FNR == 1 && /^#!.*$(1)/ { print FILENAME }' $(SCRIPTS))

.PHONY: all setup configure demo test test-build test-unit test-system $(PAIR_TARGETS) lint $(LINTERS) format clean
.PHONY: bench coverage install package test-studio test-servers test-servers-light

all: configure
	cmake --build $(BUILD) --parallel $(JOBS)

setup:
	@scripts/setup build

configure: setup
	@test -f $(BUILD)/build.ninja -a -z '$(CMAKE_OPTIONS)' || cmake -S . -B $(BUILD) -G Ninja $(CMAKE_OPTIONS)

demo: all
	@rm -rf $(BUILD)/demo && cp -R examples/warehouse $(BUILD)/demo
	@PATH="$(dir $(WEIR)):$$PATH" $(BUILD)/demo/demo

install: all
	cmake --install $(BUILD) --prefix $(PREFIX) --strip

# The JDK comes before the build, so that the packages reach jdbc: servers.
package:
	@scripts/setup build package
	@$(MAKE) --no-print-directory all
	packaging/package $(BUILD)

bench: all
	@scripts/setup test bench
	PATH="$(abspath .deps/duckdb-cli/bin):$$PATH" bench/run --weir $(WEIR) $(BENCH)

test: test-build
	@$(MAKE) --no-print-directory --jobs=$(JOBS) --keep-going --output-sync test-unit $(PAIR_TARGETS)
	@$(MAKE) --no-print-directory test-system

test-build: all
	@scripts/setup test
	cmake --build $(BUILD) --parallel $(JOBS) --target unit_tests

test-unit:
	ctest --test-dir $(BUILD) --output-on-failure

test-system:
	$(PYTEST) tests/system

$(PAIR_TARGETS): cases-%:
	$(PYTHON) tests/acceptance/run --weir $(WEIR) --on $(subst -,:,$*)

# The JDK comes before the build, which reaches jdbc: servers only if it finds one.
test-servers test-servers-light:
	@scripts/setup build test servers $(if $(filter %-light,$@),,heavy-servers)
	@$(MAKE) --no-print-directory all
	$(PYTEST) tests/servers $(if $(filter %-light,$@),-m 'not heavy',--numprocesses=0)

test-studio: all
	@scripts/setup test studio && scripts/fetch-studio-packages
	WEIR=$(WEIR) npm --prefix studio --silent test

# Workers share the counters, so those are atomic. A test that fails does not hold back the report.
coverage:
	@scripts/setup coverage
	@mkdir -p $(COVERAGE) && find $(COVERAGE) -name '*.gcda' -delete
	@$(MAKE) --no-print-directory --keep-going BUILD=$(COVERAGE) \
		CMAKE_OPTIONS='-DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS="--coverage -fprofile-update=atomic"' test test-servers-light; \
		status=$$?; scripts/report-coverage $(COVERAGE) && exit $$status

lint: all
	@scripts/setup lint
	@$(MAKE) --no-print-directory --keep-going $(LINTERS)

lint-layers:
	scripts/check-layers

lint-format:
	@echo clang-format; clang-format --dry-run --Werror --ferror-limit=1 $(C_FILES)

lint-shell:
	@echo shellcheck; shellcheck $(call written_in,sh)

lint-python:
	@echo flake8; $(PYTHON) -m flake8 $(wildcard bench) tests $(call written_in,python)

lint-studio:
	@echo tsc, eslint, prettier; scripts/fetch-studio-packages && npm --prefix studio --silent run lint

lint-c:
	@echo clang-tidy; find src tests/unit -name '*.c' | \
		xargs -P $(JOBS) -n 8 clang-tidy -p $(BUILD) --quiet --extra-arg=-fno-caret-diagnostics

format:
	@scripts/setup lint
	@clang-format -i $(C_FILES)

clean:
	rm -rf $(BUILD)
