//! LLVM's machine IR for AMD GPUs: data, parser, printer and verifier.
