#define ALU(X)
