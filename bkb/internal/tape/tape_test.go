package tape

import (
	"math"
	"testing"
)

func TestReplayAndBackward(t *testing.T) {
	a, b := Input(0), Input(1)
	tape := New(append(Inputs(nil), 0.2, 0.5))
	if !tape.Less(a, b) {
		t.Fatal("0.2 is not less than 0.5")
	}
	result := tape.Divide(tape.Multiply(a, tape.Complement(b)), tape.Add(tape.Difference(b, a), tape.Constant(1)))

	if _, fits := tape.Replay(append(Inputs(nil), 0.5, 0.5)); fits {
		t.Error("inputs that compare differently fit")
	}
	values, fits := tape.Replay(append(Inputs(nil), 0.25, 0.5))
	if !fits || values[result] != 0.1 {
		t.Fatalf("got %v, %v, want 0.125 / 1.25", values, fits)
	}
	slopes := make([]float64, tape.Len())
	slopes[result] = 1
	tape.Backward(values, slopes)
	if math.Abs(slopes[a]-0.48) > 1e-15 || math.Abs(slopes[b]+0.28) > 1e-15 {
		t.Errorf("got the slopes %v and %v, want 0.48 and -0.28", slopes[a], slopes[b])
	}
}

func TestDifferenceDropsOnlyRoundingError(t *testing.T) {
	for _, c := range []struct{ a, b, want float64 }{{0.30000000000000004, 0.3, 0}, {0.25, 0.5, 0}, {0x1p-70, 0x1p-71, 0x1p-71}} {
		tape := New(append(Inputs(nil), c.a, c.b))
		difference := tape.Difference(Input(0), Input(1))
		if got := tape.Values()[difference]; got != c.want {
			t.Errorf("%v - %v = %v, want %v", c.a, c.b, got, c.want)
		}
	}
}
