# Installing, and the packages. docs/install.md describes them.

PREFIX ?= /usr/local
DIST ?= build/dist

.PHONY: install uninstall dist dist-linux dist-windows

# The path travels in a variable, which no shell reads as code. Only some shells expand its ~.
install uninstall: export INSTALL_TOP = $(DESTDIR)$(if $(filter ~ ~/%,$(firstword $(PREFIX))),$(subst ^~,$(HOME),^$(PREFIX)),$(PREFIX))

install: all
	sh scripts/bundle install $(BUILD)/nvccw$(EXE) "$$INSTALL_TOP"

uninstall:
	sh scripts/bundle uninstall $(BUILD)/nvccw$(EXE) "$$INSTALL_TOP"

# In turn, since both unpack the libraries' sources.
dist: dist-linux
	$(MAKE) dist-windows

dist-linux: shipped
	@sh scripts/packages python3
	for kind in tarball deb wheel; do \
	    sh scripts/bundle $$kind build/shipped/nvccw "$(DIST)" $(LIBRARY_SOURCES) || exit; \
	done

dist-windows: windows
	@sh scripts/packages python3 zip
	for kind in zip wheel; do \
	    sh scripts/bundle $$kind build/windows/nvccw.exe "$(DIST)" $(LIBRARY_SOURCES) || exit; \
	done
