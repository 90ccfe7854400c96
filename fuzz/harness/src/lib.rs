//! Compilers under test, comparison, blame, reduction, campaigns and reports.
