package search

import (
	"slices"
	"strings"
	"testing"

	"errlore/internal/linear"
	"errlore/search/focus"
)

func checkFitted[T any](t *testing.T, features []linear.Feature[T], weights linear.Weights) {
	t.Helper()
	for _, feature := range features {
		if _, ok := weights[feature.Name]; !ok || len(weights) != len(features) {
			t.Fatalf("%q, or another, has not been fitted: %d features and %d weights", feature.Name, len(features), len(weights))
		}
	}
}

func TestEveryFeatureIsFitted(t *testing.T) {
	m := BuiltIn()
	checkFitted(t, remedyFeatures, m.Remedies)
	checkFitted(t, confidenceFeatures, m.Confidence)
	for _, name := range featureNames {
		if _, ok := m.Threads[string(focus.Letter)+": "+name]; !ok {
			t.Errorf("%q has not been fitted", name)
		}
	}
	for name, weight := range m.Threads {
		f, _, _ := strings.Cut(name, ": ")
		unsound := IsLikeness(name) && weight < 0
		if unsound || !slices.Contains(inputNames()[focus.Form(f)], name) {
			t.Errorf("%q weighs %v", name, weight)
		}
	}
}
