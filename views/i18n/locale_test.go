package i18n

import (
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"relevo/models"
)

func TestLanguageFollowsTheFirstWishThatCanBeMet(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ chosen, browser, want string }{
		{"", "", "en"},
		{"", "es-MX,es;q=0.9,en;q=0.8", "es"},
		{"", "de,es;q=0.5", "es"},
		{"", "ja", "en"},
		{"en", "es", "en"},
		{"es", "en-GB", "es"},
		{"<nonsense>", "es", "es"},
	} {
		if got := For(time.UTC, c.chosen, c.browser).Language.String(); got != c.want {
			t.Errorf("chosen %q, browser %q: got %s, want %s", c.chosen, c.browser, got, c.want)
		}
	}
}

func TestValuesAreInTheReadersForm(t *testing.T) {
	t.Parallel()
	madrid, err := time.LoadLocation("Europe/Madrid")
	if err != nil {
		t.Fatal(err)
	}
	now := time.Date(2027, 1, 1, 9, 42, 0, 0, time.UTC)
	amount := func(amount, code string) func(*Locale) string {
		return func(l *Locale) string { return l.Amount(amount, code) }
	}
	reason := func(code models.Code, pairs ...string) func(*Locale) string {
		return func(l *Locale) string { return l.Reason(models.Because(code, pairs...)) }
	}
	for _, c := range []struct {
		say    func(*Locale) string
		en, es string
	}{
		{amount("1234.5", "eur"), "€1,234.50", "1.234,50 €"},
		{amount("-19.999", "EUR"), "-€19.999", "-19,999 €"},
		{amount("1500", "JPY"), "1,500 JPY", "1.500 JPY"},
		{amount("90071992547409931.07", "MXN"), "90,071,992,547,409,931.07 MXN", "90.071.992.547.409.931,07 MXN"},
		{amount("12.5", ""), "12.50", "12,50"},
		{amount("free", "EUR"), "free EUR", "free EUR"},
		{func(l *Locale) string { return l.Moment(now) }, "10:42", "las 10:42"},
		{func(l *Locale) string { return l.Short(now.Add(-10 * time.Hour)) }, "00:42:00", "00:42:00"},
		{func(l *Locale) string { return l.Full(now.Add(-day)) }, "31 Dec 2026, 10:42:00 CET", "31 dic 2026, 10:42:00 CET"},
		{func(l *Locale) string { return l.Ago(now.Add(-time.Minute)) }, "1 minute ago", "hace 1 minuto"},
		{func(l *Locale) string { return l.In(now.Add(4 * time.Minute)) }, "in 4 minutes", "en 4 minutos"},
		{func(l *Locale) string { return l.In(now.Add(-time.Hour)) }, "in a moment", "en un momento"},
		{func(l *Locale) string { return l.Took(1250 * time.Millisecond) }, "1.2 s", "1,2 s"},
		{func(l *Locale) string { return l.N("time.days", 1_000_000) }, "1,000,000 days", "1.000.000 días"},
		{reason(models.RoleNeeded, "role", "manager"), "This needs the manager role.", "Para esto hace falta el rol de responsable."},
		{reason(models.ServerFailed), "The system had a fault of its own.", "El sistema tuvo un fallo interno."},
		{reason("from_the_future", "a", "b"), "from_the_future a=b", "from_the_future a=b"},
	} {
		for lang, want := range map[string]string{"en": c.en, "es": c.es} {
			l := For(madrid, lang)
			l.Now = now
			if got := strings.ReplaceAll(c.say(l), "\u00a0", " "); got != want {
				t.Errorf("%s: got %q, want %q", lang, got, want)
			}
		}
	}
}
