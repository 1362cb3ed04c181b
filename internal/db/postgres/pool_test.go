package postgres_test

import (
	"strings"
	"testing"
	"time"

	"relevo/internal/db/postgres"
	"relevo/test/pgtest"
)

func TestOpenOverridesTheDatabaseSettings(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ setting, database, want string }{
		{"synchronous_commit", "off", "on"},
		{"synchronous_commit", "remote_apply", "remote_apply"},
		{"timezone", "Europe/Madrid", "UTC"},
		{"jit", "on", "off"},
		{"idle_in_transaction_session_timeout", "0", "10s"},
	} {
		t.Run(c.setting+"="+c.database, func(t *testing.T) {
			t.Parallel()
			url := pgtest.URL(t)
			admin := pgtest.Open(t, url)
			name := pgtest.Value(t, admin, "SELECT current_database()")
			must(t, admin.Exec("ALTER DATABASE "+name+" SET "+c.setting+" = '"+c.database+"'").Error)

			if got := pgtest.Value(t, pgtest.Open(t, url), "SHOW "+c.setting); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestTimesComeBackInUTC(t *testing.T) {
	t.Parallel()
	var now time.Time
	must(t, pgtest.DB(t).Raw("SELECT now()").Row().Scan(&now))
	if now.Location() != time.UTC {
		t.Errorf("got zone %v", now.Location())
	}
}

func TestOpenNeverPrintsThePassword(t *testing.T) {
	t.Parallel()
	nowhere := t.TempDir()
	for name, url := range map[string]string{
		"no server":      "postgres://ana:hunter2@/shop?host=" + nowhere,
		"as a parameter": "postgres:///shop?password=hunter2&host=" + nowhere,
		"as a keyword":   "password=hunter2 host=" + nowhere,
		"bad option":     "postgres://ana:hunter2@/shop?sslmode=maybe&host=" + nowhere,
		"bad escape":     "postgres://ana:hunter2%zz@/shop?host=" + nowhere,
		"unescaped /":    "postgres://ana:12/hunter2@/shop?host=" + nowhere,
		"unescaped @":    "postgres://ana:x@hunter2@/shop?host=" + nowhere,
		"open quote":     "host=" + nowhere + " password='x hunter2",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			_, err := postgres.Open(t.Context(), url, 1)
			if err == nil || strings.Contains(err.Error(), "hunter2") {
				t.Errorf("got error %v", err)
			}
		})
	}
}
