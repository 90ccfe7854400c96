//! A compiler backend from MIR to AMDHSA code objects.
