# Installing, and the packages in build/dist. docs/install.md describes them.

PREFIX ?= /usr/local

.PHONY: install uninstall dist dist-linux dist-windows

# The path travels in a variable, which no shell reads as code. Only some shells expand its ~.
install uninstall: export INSTALL_TOP = $(DESTDIR)$(if $(filter ~ ~/%,$(firstword $(PREFIX))),$(subst ^~,$(HOME),^$(PREFIX)),$(PREFIX))

install: all
	sh scripts/bundle install $(BUILD)/nvccw$(EXE) "$$INSTALL_TOP"

uninstall:
	sh scripts/bundle uninstall $(BUILD)/nvccw$(EXE) "$$INSTALL_TOP"

dist: dist-linux dist-windows

dist-linux: static
	sh scripts/bundle tarball build/static/nvccw build/dist
	sh scripts/bundle deb build/static/nvccw build/dist

dist-windows: windows
	@sh scripts/packages zip
	sh scripts/bundle zip build/windows/nvccw.exe build/dist $(WINDOWS_SOURCES)
