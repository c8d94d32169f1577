memlane_library(ptx
  SOURCES body_parser.cpp coalescing.cpp control_flow.cpp debug_entries.cpp declaration.cpp frame_promotion.cpp function.cpp
    fusion.cpp inlining.cpp lexer.cpp liveness.cpp local_variables.cpp mnemonic.cpp module.cpp origins.cpp
    pair_copies.cpp simplify.cpp)
