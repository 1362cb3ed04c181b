package cli

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestDrillPrintsJSONAndLeavesTheRealDatabaseAlone(t *testing.T) {
	t.Parallel()
	var out, complaints strings.Builder
	nowhere := "postgres:///relevo?host=" + t.TempDir() // connecting to it would fail
	code := Run([]string{"drill", "lost-answer", "--json", "--database-url", nowhere}, nil, &out, &complaints)
	if strings.Contains(complaints.String(), "lacks its programs") {
		t.Skip("PostgreSQL is not installed")
	}
	var reports []struct {
		Name   string `json:"name"`
		Passed bool   `json:"passed"`
	}
	if err := json.Unmarshal([]byte(out.String()), &reports); err != nil || code != 0 {
		t.Fatalf("exit code %d, %v: %s%s", code, err, &out, &complaints)
	}
	if len(reports) != 1 || reports[0].Name != "lost-answer" || !reports[0].Passed {
		t.Errorf("it printed %s", &out)
	}
}

func TestAnUnknownDrillListsTheOthers(t *testing.T) {
	t.Parallel()
	var out strings.Builder
	if code := Run([]string{"drill", "flood"}, nil, &out, &out); code != exitUsage || !strings.Contains(out.String(), "lost-answer") {
		t.Errorf("exit code %d: %s", code, &out)
	}
}
