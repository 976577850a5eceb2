provider vm {
    probe op__entry(char *name, int operand);
    probe line(char *file, int line);
};
