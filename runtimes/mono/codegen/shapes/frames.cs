// Frames on both sides of each size that a CPU can add to the stack pointer in one instruction.

// SHAPE: sized
// EACH: bytes = 200 | 2100 | 4200 | 33000 | 66000
// GIVES: a + b
// ALONE: yes
struct ${function}_Room { public fixed int items[${bytes} / 4]; }
[MethodImpl(MethodImplOptions.NoInlining)] static int ${function}_other(int b) { return b; }
static int ${function}(int a, int b) {
    ${function}_Room room;
    room.items[a % 40] = a; room.items[${bytes} / 4 - 1] = ${function}_other(b);
    return room.items[a % 40] + room.items[${bytes} / 4 - 1];
}
