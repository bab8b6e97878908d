uint scaled(uint value) {
    return value * MUL;
}
