package provider_test

import (
	"encoding/base64"
	"encoding/json"
	"os"
	"strings"
	"testing"
	"time"

	"relevo/internal/gateway/receive/provider"
	"relevo/models"
)

// vector is a request signed at noon with `openssl dgst -mac HMAC`, so it owes
// nothing to this package.
type vector struct {
	Name, Provider, Secret, Settings, URL, Body string
	Headers                                     headers
	Stamped                                     bool
}

func vectors(tb testing.TB) (all []vector) {
	tb.Helper()
	text, err := os.ReadFile("testdata/signatures.json")
	if err == nil {
		err = json.Unmarshal(text, &all)
	}
	if err != nil {
		tb.Fatal(err)
	}
	return all
}

func TestSignatures(t *testing.T) {
	t.Parallel()
	for _, v := range vectors(t) {
		t.Run(v.Name, func(t *testing.T) {
			t.Parallel()
			source := sourceOf(t, v.Provider, v.Secret, v.Settings)
			for _, age := range []time.Duration{0, 4 * time.Minute, 6 * time.Minute, -6 * time.Minute, 72 * time.Hour} {
				_, rejection := receiveAt(source, request(v.URL, v.Headers, v.Body), noon.Add(age))
				stale := v.Stamped && age.Abs() > 5*time.Minute
				if stale != (rejection != nil) || stale && !rejection.Reason.Has(models.TimestampStale) {
					t.Errorf("at the age of %v: got %v", age, rejection)
				}
			}

			changed := request(v.URL, v.Headers, edit(t, v.Body, "1001", "1002"))
			wantReason(t, "a changed byte", verify(source, changed), models.SignatureWrong)
			stranger := sourceOf(t, v.Provider, otherSecret, v.Settings)
			wantReason(t, "a wrong secret", verify(stranger, request(v.URL, v.Headers, v.Body)), models.SignatureWrong)
			bare := request(v.URL, nil, strings.ReplaceAll(v.Body, "hmacSignature", "other"))
			wantReason(t, "no signature", verify(source, bare), models.SignatureMissing)

			for name, value := range v.Headers {
				r := request(v.URL, v.Headers, v.Body)
				if delete(r.Headers, name); verify(source, r) == nil {
					t.Errorf("passes without %s", name)
				}
				if r.Headers[name] = strings.Replace(value, "1800014400", "1800018000", 1); r.Headers[name] != value {
					wantReason(t, "a timestamp made newer", verify(source, r), models.SignatureWrong)
				}
			}
		})
	}
}

func TestEveryProviderVerifiesWhatItSigns(t *testing.T) {
	t.Parallel()
	for name, p := range provider.All {
		if p.Verify == nil {
			continue
		}
		source := sourceOf(t, name, secret)
		r := signed(t, source, nil, p.Sample, noon)
		wantReason(t, name, verify(source, request(r.URL, r.Headers, string(r.Body))))
	}
}

func TestSignaturesThatCoverTheURL(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"hubspot", "square"} {
		source := sourceOf(t, name, secret)
		r := signed(t, source, nil, source.Provider.Sample, noon)
		r.URL = "http://10.0.0.5:8080/hooks/in"
		wantReason(t, name, verify(source, r), models.SignatureWrong)
	}
}

func TestToken(t *testing.T) {
	t.Parallel()
	basic := func(pair string) headers {
		return headers{"authorization": "Basic " + base64.StdEncoding.EncodeToString([]byte(pair))}
	}
	const own = "signature: {header: X-Token}"
	for name, c := range map[string]struct {
		secret, settings, query string
		headers                 headers
		want                    []models.Code
	}{
		"bearer":                 {secret: "s3", headers: headers{"authorization": "bearer s3"}},
		"query":                  {secret: "s3", query: "?access_token=s3"},
		"basic password":         {secret: "s3", headers: basic("anyone:s3")},
		"basic user and pass":    {secret: "ana:s3", headers: basic("ana:s3")},
		"own header":             {secret: "s3", settings: own, headers: headers{"x-token": "s3"}},
		"another user":           {secret: "ana:s3", headers: basic("eva:s3"), want: []models.Code{models.SignatureWrong}},
		"a changed byte":         {secret: "s3", headers: headers{"authorization": "Bearer s4"}, want: []models.Code{models.SignatureWrong}},
		"the secret's start":     {secret: "s3", headers: headers{"authorization": "Bearer s"}, want: []models.Code{models.SignatureWrong}},
		"nothing":                {secret: "s3", want: []models.Code{models.SignatureMissing}},
		"query, with own header": {secret: "s3", settings: own, query: "?access_token=s3", want: []models.Code{models.SignatureMissing}},
	} {
		source := sourceOf(t, "token", c.secret, c.settings)
		wantReason(t, name, verify(source, request(hookURL+c.query, c.headers, "{}")), c.want...)
	}
}

func TestSecretsOfTheWrongFormAreRefused(t *testing.T) {
	t.Parallel()
	for name, bad := range map[string][]string{"standard": {"whsec_", "whsec_not base64!"}, "adyen": {"abc", "not-hex"}} {
		for _, secret := range bad {
			if err := provider.All[name].CheckSecret(secret); err == nil || strings.Contains(err.Error(), "not") {
				t.Errorf("%s, %q: got %v", name, secret, err)
			}
		}
	}
}
