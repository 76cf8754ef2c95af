# `make names` reads these toolkits, and rewrites config/names.txt. It takes about a quarter of an hour.
INDEXED_RELEASES := 11.2 11.8 12.0 12.1 12.2 12.4 12.6 12.8 12.9 13.0 13.1 13.2 13.3 13.4 13.5

.PHONY: names
names:
	@mkdir -p build
	$(PYTHON) scripts/index_names.py "$$($(PYTHON) tests/lab.py gcc 9)/g++" \
	    $$(for release in $(INDEXED_RELEASES); do $(PYTHON) tests/lab.py any_toolkit $$release; done) \
	    >build/names.txt
	mv build/names.txt config/names.txt
