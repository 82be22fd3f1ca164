rure_add_unittests(Editor)
