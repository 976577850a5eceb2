// Reflection calls a function, and is called as one, with more arguments and results than have registers.
// NEEDS: boot/hello.go
// RUN: %compile && %exec | FileCheck --match-full-lines %s
// CHECK: called: [-3 1.5 {5000000000 2.25 x} [7 8 9] 45 4.5]
// CHECK: made: -3 1.5 {5000000000 2.25 x} [7 8 9] 45 4.5
// CHECK: method: 5000000002
package main

import (
	"fmt"
	"reflect"
)

type Mixed struct {
	Large int64
	Real  float64
	Text  string
}

func (it Mixed) Sum(more float32) int64 { return it.Large + int64(float32(it.Real)*more) }

func echo(small int8, single float32, mixed Mixed, array [3]uint16, a, b, c, d, e, f, g, h, i int,
	last float64) (int8, float32, Mixed, [3]uint16, int, float64) {
	return small, single, mixed, array, a + b + c + d + e + f + g + h + i, last
}

func main() {
	mixed := Mixed{5000000000, 2.25, "x"}
	var arguments []reflect.Value
	for _, each := range []any{int8(-3), float32(1.5), mixed, [3]uint16{7, 8, 9}, 1, 2, 3, 4, 5, 6, 7, 8, 9, 4.5} {
		arguments = append(arguments, reflect.ValueOf(each))
	}
	var results []any
	for _, each := range reflect.ValueOf(echo).Call(arguments) {
		results = append(results, each.Interface())
	}
	fmt.Println("called:", results)

	made := echo
	reflect.ValueOf(&made).Elem().Set(reflect.MakeFunc(reflect.TypeOf(echo), reflect.ValueOf(echo).Call))
	fmt.Print("made: ")
	fmt.Println(made(-3, 1.5, mixed, [3]uint16{7, 8, 9}, 1, 2, 3, 4, 5, 6, 7, 8, 9, 4.5))
	fmt.Println("method:", reflect.ValueOf(mixed).MethodByName("Sum").Interface().(func(float32) int64)(1))
}
