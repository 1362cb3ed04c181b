package cli

import (
	"log/slog"
	"os"
	"time"

	"golang.org/x/term"
)

// log writes for a person on a terminal, and JSON for anything else.
func (r *run) log(level slog.Level) *slog.Logger {
	if r.LogFormat == "text" || r.LogFormat == "auto" && r.onTerminal() {
		return slog.New(slog.NewTextHandler(r.err, &slog.HandlerOptions{Level: level, ReplaceAttr: forPeople}))
	}
	return slog.New(slog.NewJSONHandler(r.err, &slog.HandlerOptions{Level: level}))
}

func (r *run) onTerminal() bool {
	file, isFile := r.err.(*os.File)
	return isFile && term.IsTerminal(int(file.Fd()))
}

// forPeople drops the date, and the fields that have nothing to say.
func forPeople(_ []string, field slog.Attr) slog.Attr {
	switch {
	case field.Key == slog.TimeKey && field.Value.Kind() == slog.KindTime:
		return slog.String(field.Key, field.Value.Time().Format(time.TimeOnly))
	case field.Value.Kind() == slog.KindString && field.Value.String() == "":
		return slog.Attr{}
	}
	return field
}
