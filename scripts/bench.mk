# make bench PARTS='warm cold' WRAPPERS=/path/to/another

.PHONY: bench
bench: build-packages
	@sh scripts/packages ccache cmake
	@$(MAKE) -s all shipped $(patsubst %.c,build/%,$(wildcard bench/*.c))
	@WRAPPERS="$(WRAPPERS)" bench/run $(PARTS)

build/bench/%: bench/%.c
	@mkdir -p $(@D)
	$(CC) -std=c11 -D_GNU_SOURCE $(WARNINGS) -Werror -O2 -static $< -o $@
