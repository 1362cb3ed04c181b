package pretend

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// Cents is an exact amount. In JSON it is written as text ("34.50") and read
// from text or a number.
type Cents int64

var amountPattern = regexp.MustCompile(`^(-?\d{1,12})(?:\.(\d{1,2}))?$`)

func parseCents(text string) (Cents, error) {
	parts := amountPattern.FindStringSubmatch(text)
	if parts == nil {
		return 0, fmt.Errorf("%q is not an amount with at most two decimals", text)
	}
	cents, err := strconv.ParseInt(parts[1]+(parts[2] + "00")[:2], 10, 64)
	return Cents(cents), err
}

func (c Cents) String() string {
	if c < 0 {
		return "-" + (-c).String()
	}
	return fmt.Sprintf("%d.%02d", c/100, c%100)
}

func (c Cents) MarshalJSON() ([]byte, error) {
	return []byte(strconv.Quote(c.String())), nil
}

func (c *Cents) UnmarshalJSON(data []byte) (err error) {
	*c, err = parseCents(strings.Trim(string(data), `"`))
	return err
}
