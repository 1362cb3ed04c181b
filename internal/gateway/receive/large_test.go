package receive_test

import (
	"bufio"
	"fmt"
	"net"
	"net/http"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"relevo/internal/config"
	"relevo/internal/gateway/receive"
	"relevo/internal/gateway/receive/provider"
	. "relevo/test/apptest"
)

// onlyStored is a config whose source has no flow.
func onlyStored(keys string) string {
	return "owner: ops@example.com\nsources:\n  shop: {" + keys + "}"
}

const adyenKeys = "provider: adyen, secrets: [{value: aabbccdd}]"

var gzipped = map[string]string{"Content-Encoding": "gzip"}

func TestLargeOrdersAtOnceAreStoredOrAskedToComeBack(t *testing.T) {
	r, _ := start(t, onlyStored(plain))
	var all sync.WaitGroup
	var accepted atomic.Int64
	for id := range 8 {
		all.Go(func() {
			answer := r.Post("shop", string(orderOfSize(id, 4_000_000)))
			if answer.Status == http.StatusOK {
				accepted.Add(1)
			} else if answer.Status != http.StatusServiceUnavailable || answer.Header.Get("Retry-After") == "" {
				t.Errorf("%d %s", answer.Status, answer.Body)
			}
		})
	}
	r.Send(`{"id": "small"}`)
	all.Wait()
	Equal(t, "some were accepted", accepted.Load() > 0, true)
	Equal(t, "events", r.Count("events"), int(accepted.Load())+1)
}

func TestAStrangersLargeBodiesAreTurnedAwayWithAnAnswer(t *testing.T) {
	r, _ := start(t, onlyStored(plain))
	var all sync.WaitGroup
	body := make([]byte, 6<<20)
	for range 10 {
		for length, want := range map[int]int{5 << 20: http.StatusUnauthorized, 6 << 20: http.StatusRequestEntityTooLarge} {
			all.Go(func() {
				status := sendWhole(r, r.Node.Hooks, fmt.Sprintf("Content-Length: %d\r\nX-Signature: 00", length), body[:length])
				if status != want && status != http.StatusServiceUnavailable {
					t.Errorf("%d bytes get %d", length, status)
				}
			})
		}
	}
	r.Send(`{"id": "small"}`)
	all.Wait()
	Equal(t, "events", r.Count("events"), 1)
}

// sendWhole reads the answer only once it has written all that it has, as most senders do.
func sendWhole(r *Rig, address, headers string, body []byte) (status int) {
	conn, err := net.Dial("tcp", strings.TrimPrefix(address, "http://"))
	if err != nil {
		r.T.Error(err)
		return 0
	}
	defer conn.Close()
	fmt.Fprintf(conn, "POST /hooks/shop HTTP/1.1\r\nHost: relevo\r\n%s\r\n\r\n", headers)
	if _, err := conn.Write(body); err != nil {
		r.T.Error(err)
	}
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	if err != nil {
		r.T.Error(err)
		return 0
	}
	defer response.Body.Close()
	return response.StatusCode
}

func TestABodyOverItsSourcesLimitIsRefusedUnread(t *testing.T) {
	r, _ := start(t, onlyStored(plain+", max_body: 100KiB"))
	for _, address := range []string{r.Node.Address, r.Node.Hooks} {
		for _, length := range []int{101 << 10, 34 << 20} {
			Equal(t, "the status", sendWhole(r, address, fmt.Sprint("Content-Length: ", length), nil), 413)
		}
		endless := append([]byte("10000000\r\n"), make([]byte, 200<<10)...)
		Equal(t, "the status of a chunked one", sendWhole(r, address, "Transfer-Encoding: chunked", endless), 413)
	}
	r.Await("the rejections to be noted", func() bool { return r.Count("rejections WHERE code = 'body_too_large' AND count = 6") == 1 })
}

func TestABodyThatWouldGrowTooMuchIsRefused(t *testing.T) {
	r, _ := start(t, onlyStored(plain+`, event: {each: '.note as $note | .items[] | {id: ., note: $note}'}`))
	Equal(t, "tiny objects", r.Post("shop", "["+strings.Repeat(`{"a":1},`, 640_000)+"1]").Status, 413)
	copied := `{"note": "` + strings.Repeat("x", 1<<20) + `", "items": [` + strings.Repeat("1,", 99) + "1]}"
	Equal(t, "a part that is copied into each event", r.Post("shop", copied).Status, 413)
	Equal(t, "events", r.Count("events"), 0)
}

func TestALargeBodyWithItsSignatureInsideIsVerifiedWhole(t *testing.T) {
	r, _ := start(t, onlyStored(adyenKeys))
	padded := strings.Replace(provider.All["adyen"].Sample, `"visa"`, `"`+strings.Repeat("x", 100<<10)+`"`, 1)
	signed := r.Sign(r.Node, "shop", receive.Pasted{Body: []byte(padded)})
	forged := strings.Replace(string(signed.Body), "}}]", `}}, {"NotificationRequestItem": {"pspReference": "forged"}}]`, 1)
	Equal(t, "with a forged second item", r.Do("POST", signed.URL, gzipped, packed(forged)).Status, 401)
	Equal(t, "as it was signed", r.Do("POST", signed.URL, gzipped, packed(string(signed.Body))).Status, 200)
	Equal(t, "events", r.Count("events"), 1)
}

// It is not parallel, since it counts all that the process allocates.
func TestAStrangersGzipIsNotDecoded(t *testing.T) {
	cfg, err := config.Parse("relevo.yaml", []byte(onlyStored(adyenKeys)))
	if err != nil {
		t.Fatal(err)
	}
	request := receive.Request{
		Method: "POST", Headers: map[string]string{"content-encoding": "gzip"},
		Body: packed(`{"notificationItems": [` + strings.Repeat(`{"a":1},`, 300_000) + "{}]}"),
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, rejection := receive.Read(cfg.Sources["shop"], request, time.Now())
	runtime.ReadMemStats(&after)
	Equal(t, "the status", rejection.Status, 401)
	if spent := after.TotalAlloc - before.TotalAlloc; spent > 10<<20 {
		t.Errorf("it took %d bytes", spent)
	}
}
