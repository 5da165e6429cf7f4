package exercise_test

import (
	"fmt"

	"github.com/eigenbook/eigenbook/stdlib/exercise"
)

func ExampleCheck() {
	fmt.Println(exercise.Check([]int{1, 4, 6}, []int{1, 4, 9}, "Square each number."))
	// Output:
	// ✗ Not yet. Element 2 is 6, but should be 9.
	// Hint: Square each number.
}

func ExampleCheckAxes() {
	fmt.Println(exercise.CheckAxes([]float64{-0.6, -0.8}, []float64{0.6, 0.8}, "Scale it to length 1."))
	// Output: ✓ Correct.
}

func ExampleThat() {
	accuracy := 0.81
	fmt.Println(exercise.That(accuracy > 0.9, "Keep more components."))
	// Output:
	// ✗ Not yet.
	// Hint: Keep more components.
}

func ExampleGap() {
	fmt.Println(exercise.Gap([]float64{1, 2}, []float64{1, 2.5}))
	// Output: 0.5
}

func ExampleAxisGap() {
	fmt.Println(exercise.AxisGap([]float64{-1, -2}, []float64{1, 2.5}))
	// Output: 0.5
}
