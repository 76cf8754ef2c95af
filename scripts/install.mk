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

dist: dist-linux dist-windows

# Packages load glibc, since whoever hands on a program that holds it takes on the LGPL's duties.
LIBRARIES_packaged = $(foreach word,$(shell $(PKG_CONFIG) --static --libs $(STATIC_UV) inih libxxhash),\
    $(if $(filter -luv% -linih -lxxhash,$(word)),$(word:-l%=-l:lib%.a),$(word)))

dist-linux:
	$(MAKE) BUILD=build/packaged LINKING=packaged
	sh scripts/bundle tarball build/packaged/nvccw "$(DIST)"
	sh scripts/bundle deb build/packaged/nvccw "$(DIST)"

dist-windows: windows
	@sh scripts/packages zip
	sh scripts/bundle zip build/windows/nvccw.exe "$(DIST)" $(WINDOWS_SOURCES)
