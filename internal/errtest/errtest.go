// Package errtest ends a test at an error that it does not expect.
package errtest

import "testing"

// Check ends the test if there is an error.
func Check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Got unwraps a result: Got(f())(t). Go lets no other argument stand beside a call with two results.
func Got[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		Check(t, err)
		return value
	}
}
