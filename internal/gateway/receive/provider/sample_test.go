package provider_test

import (
	"strings"
	"testing"
	"time"
)

func TestAFreshSampleIsDatedNowAndHasItsOwnKey(t *testing.T) {
	t.Parallel()
	now := time.Date(2030, 6, 1, 9, 30, 0, 0, time.UTC)
	for name, c := range samples {
		source := sourceOf(t, name, secret)
		fresh := source.Provider.FreshSample(now)
		if fresh == source.Provider.Sample || strings.Contains(fresh, "2027-") || strings.Contains(fresh, "1800014400") {
			t.Errorf("the sample of %s is not fresh: %s", name, fresh)
		}
		if name == "mollie" { // its sample is a notice, which has no identity
			continue
		}
		old := identifyOne(t, source, signed(t, source, c.headers, source.Provider.Sample, noon))
		if got := identifyOne(t, source, signed(t, source, c.headers, fresh, noon)); got == old {
			t.Errorf("the fresh sample of %s is still %+v", name, got)
		}
	}
}
