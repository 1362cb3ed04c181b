package embedded

import "testing"

func TestSharedBuffersAreAQuarterOfTheMemoryWithinBounds(t *testing.T) {
	t.Parallel()
	for memory, want := range map[uint64]string{0: "256MB", 2 << 30: "512MB", 64 << 30: "2048MB"} {
		if got := sharedBuffers(memory); got != "shared_buffers="+want {
			t.Errorf("with %d bytes: %s, want %s", memory, got, want)
		}
	}
}
