// Package peers holds the tests that compare results with scikit-learn and
// other libraries as they run now. They need a Python that has those libraries,
// named by the variable EIGENBOOK_PYTHON, and skip without it.
package peers
