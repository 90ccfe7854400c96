//! AMD GPU targets, registers, opcodes, encodings and code objects.
