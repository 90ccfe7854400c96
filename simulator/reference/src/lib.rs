//! A reference interpreter for AMD GPU MIR at any stage.
