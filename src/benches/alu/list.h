#define ALU(X) X(vb_alu_fma) X(vb_alu_dot) X(vb_alu_convert) X(vb_alu_special)
