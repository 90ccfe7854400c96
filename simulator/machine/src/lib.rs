//! A checking, cycle-approximate simulator of AMDHSA code objects.
