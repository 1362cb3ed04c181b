package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"os"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"relevo/internal/config"
	"relevo/internal/config/mapping"
	"relevo/internal/gateway/receive"
)

// draft is what try and send both take.
type draft struct {
	Source string   `arg:"" help:"A source in the config."`
	File   string   `arg:"" help:"The event's body, or - for standard input."`
	Type   string   `placeholder:"TYPE" help:"The event's type, for a sender that puts it in a header, such as orders/updated."`
	Header []string `short:"H" sep:"none" placeholder:"'NAME: VALUE'" help:"A header to add. May be repeated."`
}

// sign makes the request that the source's sender would make.
func (d draft) sign(r *run, load func() (*config.Config, error)) (*config.Source, receive.Request, error) {
	cfg, err := load()
	if err != nil {
		return nil, receive.Request{}, err
	}
	source := cfg.Sources[d.Source]
	if source == nil {
		return nil, receive.Request{}, fmt.Errorf("there is no source %q in %s; it has %s",
			d.Source, cfg.Origin.Name, strings.Join(slices.Sorted(maps.Keys(cfg.Sources)), ", "))
	}
	event := receive.Pasted{Type: d.Type, Headers: map[string]string{}}
	if event.Body, err = r.readFile(d.File); err != nil {
		return nil, receive.Request{}, err
	}
	for _, header := range d.Header {
		name, value, ok := strings.Cut(header, ":")
		if !ok {
			return nil, receive.Request{}, fmt.Errorf("write a header as 'NAME: VALUE', not %q", header)
		}
		event.Headers[strings.TrimSpace(name)] = strings.TrimSpace(value)
	}
	if !describesBody(event.Headers) {
		if event.Body, err = asUTF8(event.Body); err != nil {
			return nil, receive.Request{}, fmt.Errorf("%s %w", d.File, err)
		}
	}
	request, err := receive.Sign(source, cmp.Or(cfg.PublicURL, r.receiverAddress()), event, time.Now())
	return source, request, err
}

func describesBody(headers map[string]string) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(headers)), func(name string) bool {
		return strings.EqualFold(name, "Content-Type") || strings.EqualFold(name, "Content-Encoding")
	})
}

// asUTF8 undoes an editor's choice of encoding, which a step with no body key
// would pass on to its system. XML names its own, and is left alone.
func asUTF8(file []byte) ([]byte, error) {
	if body, _ := mapping.Read("", file); body.Format == mapping.Markup { // the receiver reports what can't be read
		return file, nil
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(encoding.Nop.NewDecoder()), file)
	if err != nil || !utf8.Valid(text) {
		return nil, errors.New("is not UTF-8: save it with that encoding, or name its own with -H 'Content-Type: application/json; charset=NAME'")
	}
	return text, nil
}

func (r *run) readFile(path string) ([]byte, error) {
	if path == "-" {
		return io.ReadAll(r.in)
	}
	return os.ReadFile(path)
}

// receiverAddress is where `serve`, given the same flags, receives.
func (r *run) receiverAddress() string {
	address := cmp.Or(r.HooksListen, r.Listen)
	if host, port, err := net.SplitHostPort(address); err == nil && (host == "" || net.ParseIP(host).IsUnspecified()) {
		address = net.JoinHostPort("localhost", port)
	}
	return "http://" + address
}
