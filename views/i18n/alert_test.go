package i18n

import (
	"strings"
	"testing"
	"time"

	"relevo/internal/config"
	"relevo/models"
)

func TestAnAlertsTitleNamesItsSubject(t *testing.T) {
	t.Parallel()
	for _, kind := range models.AlertKinds {
		if len(argumentsOf(entries(t)["alert."+string(kind)+".title"].English)) == 0 {
			continue
		}
		for _, language := range []string{"en", "es"} {
			if title, _ := For(time.UTC, language).Alert(&config.Config{}, models.Alert{Kind: kind, Subject: "4711"}); !strings.Contains(title, "4711") {
				t.Errorf("the title of %s is %s", kind, title)
			}
		}
	}
}
