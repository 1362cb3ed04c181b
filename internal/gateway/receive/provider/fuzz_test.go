package provider_test

import (
	"encoding/base64"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"relevo/internal/config"
	"relevo/internal/config/mapping"
	"relevo/internal/gateway/receive/provider"
)

// FuzzSignatureHeaders rewrites one header of a genuine request. Whatever passes
// must still hold that header's digest, and give the time that was signed.
func FuzzSignatureHeaders(f *testing.F) {
	type target struct {
		vector
		source *config.Source
		header string
	}
	var targets []target
	for _, v := range vectors(f) {
		for _, header := range slices.Sorted(maps.Keys(v.Headers)) {
			for _, seed := range []string{v.Headers[header], "", "t=,v1=", "v1, v1,=", v.Headers[header] + ",t=1,ts=1"} {
				f.Add(uint8(len(targets)), seed)
			}
			targets = append(targets, target{v, sourceOf(f, v.Provider, v.Secret, v.Settings), header})
		}
	}
	digest := regexp.MustCompile(`[A-Za-z0-9+/]{40,}`)

	f.Fuzz(func(t *testing.T, pick uint8, value string) {
		c := targets[int(pick)%len(targets)]
		r := request(c.URL, c.Headers, c.Body)
		r.Headers[c.header] = value
		signedAt, why := c.source.Provider.Verify(r, c.Secret, c.source.Signature)
		if why != nil {
			return
		}
		genuine := digest.FindString(c.Headers[c.header])
		if genuine == "" && value != c.Headers[c.header] || !strings.Contains(strings.ToLower(value), strings.ToLower(genuine)) {
			t.Errorf("%s passes with %s: %q", c.Name, c.header, value)
		}
		if c.Stamped && !signedAt.Equal(noon) {
			t.Errorf("%s with %s: %q was signed at %v", c.Name, c.header, value, signedAt)
		}
	})
}

func FuzzAuthorization(f *testing.F) {
	const password = "s3cret"
	for _, seed := range []string{"", "Bearer ", "Bearer " + password, "Basic Og==", "Basic YTpzM2NyZXQ=", "Basic !"} {
		f.Add(seed)
	}
	source := sourceOf(f, "token", password)
	f.Fuzz(func(t *testing.T, header string) {
		if verify(source, request(hookURL, headers{"authorization": header}, "")) != nil {
			return
		}
		_, credentials, _ := strings.Cut(header, " ")
		decoded, _ := base64.StdEncoding.DecodeString(strings.TrimSpace(credentials))
		if !strings.Contains(header+string(decoded), password) {
			t.Errorf("%q passes without the secret", header)
		}
	})
}

// FuzzCloudEventHeader checks that any text comes through the header encoding unchanged.
func FuzzCloudEventHeader(f *testing.F) {
	for _, seed := range []string{"a", `"`, `"a"`, `a\"b\`, "100% é+€", "%41"} {
		f.Add(seed, false)
		f.Add(seed, true)
	}
	source := sourceOf(f, "token", secret)
	f.Fuzz(func(t *testing.T, value string, quoted bool) {
		var header strings.Builder
		for _, b := range []byte(value) {
			switch {
			case quoted && (b == '"' || b == '\\'):
				header.WriteString(`\` + string(rune(b)))
			case b <= ' ' || b > '~' || b == '"' || b == '%':
				fmt.Fprintf(&header, "%%%02X", b)
			default:
				header.WriteByte(b)
			}
		}
		encoded := header.String()
		if quoted {
			encoded = `"` + encoded + `"`
		}
		vars := mapping.Vars{"$headers": mapping.Object(headers{"ce-specversion": "1.0", "ce-type": encoded})}
		if got := text(t, source.Event.Type, nil, vars); got != value {
			t.Errorf("%s was read as %q, want %q", encoded, got, value)
		}
	})
}

// FuzzUnsignedBodies feeds the code that reads a body before any secret is proved.
func FuzzUnsignedBodies(f *testing.F) {
	for _, seed := range []string{"webhook_id=1", "ssl_check=1", "payload=%7B", `{"notificationItems": [1]}`, provider.All["adyen"].Sample} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, body string) {
		for name, p := range provider.All {
			r := request(hookURL, headers{"content-type": form}, body)
			if p.Ping != nil && p.Ping(r) != nil && !strings.ContainsAny(body, "_%") {
				t.Errorf("%s takes %q for a greeting", name, body)
			}
			if p.Verify == nil {
				continue
			}
			if _, why := p.Verify(r, secret, provider.Signature{Header: "X-Signature"}); why == nil {
				t.Errorf("%s passes %q with no signature", name, body)
			}
		}
	})
}
