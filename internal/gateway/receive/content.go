package receive

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"mime"
	"strings"

	"relevo/internal/config/mapping"
	"relevo/internal/gateway/receive/budget"
)

const (
	// smallText is the most that is decoded for a stranger, and that is unpacked with no claim.
	smallText = 32 << 10
	// bodyCopies is how often a body may be copied: into a batch's events, and on its way to the database.
	bodyCopies = 3
	// A body's decoded form may take so many times its source's limit, and always the least. An ordinary order takes ten times its size.
	mostDecodedTimes  = 40
	leastDecodedLimit = 32 << 20
)

var (
	errTooLarge = errors.New("too large once unpacked")
	errTooDense = errors.New("too large once decoded")
)

// content is a body unpacked and decoded.
type content struct {
	contentType string
	bytes       []byte
	data        any
}

func asContent(data any) content { return content{"application/json", mapping.Encode(data), data} }

// decode fills in the data. With text in an unknown charset it gives an error too, and the data only serves to name the event.
func (body *content) decode() error {
	text, err := mapping.Read(body.contentType, body.bytes)
	if err != nil {
		return err
	}
	if body.data, err = text.Decode(); err != nil {
		return err
	}
	if body.data == nil {
		return errors.New("it is empty")
	}
	// A step may pass the body on as it came, so JSON that was labelled as a form gets its true label.
	if text.Format == mapping.JSON && body.contentType != "application/json" {
		if mediaType, params, _ := mime.ParseMediaType(body.contentType); !strings.Contains(mediaType, "json") {
			body.contentType = mime.FormatMediaType("application/json", params)
		}
	}
	return text.CheckCharset()
}

// An opener unpacks and decodes one request's body, within its claim, and no further than its sender has earned.
type opener struct {
	request *Request
	limit   int
	claim   *budget.Claim
	// signedPaths is what a signature inside the body covers.
	signedPaths [][]string
	// proven is set once the sender has shown that it holds a secret.
	proven bool
	// batches is set if the source splits its bodies into events.
	batches bool

	content   content
	err       error
	opened    bool
	excerpted bool // content has only the data at signedPaths
}

func (o *opener) data() (any, error) {
	body, err := o.open()
	return body.data, err
}

func (o *opener) open() (content, error) {
	if !o.opened || o.excerpted && o.proven {
		o.opened, o.excerpted = true, false
		o.content = content{contentType: o.request.Headers["content-type"], bytes: o.request.Body}
		o.err = o.unpackAndDecode()
	}
	return o.content, o.err
}

func (o *opener) unpackAndDecode() error {
	body := &o.content
	switch encoding := strings.ToLower(strings.TrimSpace(o.request.Headers["content-encoding"])); encoding {
	case "", "identity":
	case "gzip", "x-gzip":
		unpacked, err := o.gunzip()
		if err != nil {
			return err
		}
		body.bytes = unpacked
	default:
		return fmt.Errorf("its Content-Encoding is %.20q, and only gzip is understood", encoding)
	}

	if !o.proven && len(body.bytes) > smallText {
		o.excerpted, body.data = true, mapping.Excerpt(body.bytes, o.signedPaths)
		return nil
	}
	size := mapping.DecodedSize(body.contentType, body.bytes)
	if size > o.decodedLimit() {
		return errTooDense
	}
	if err := o.claim.ToDecode(size + o.besidesData()); err != nil {
		return err
	}
	return body.decode()
}

func (o *opener) decodedLimit() int { return max(mostDecodedTimes*o.limit, leastDecodedLimit) }

// gunzip measures a large body before it keeps any of it.
func (o *opener) gunzip() ([]byte, error) {
	reader, err := gzip.NewReader(bytes.NewReader(o.request.Body))
	if err != nil {
		return nil, err
	}
	start, err := io.ReadAll(io.LimitReader(reader, smallText+1))
	switch {
	case len(start) > o.limit:
		return nil, errTooLarge
	case err != nil || len(start) <= smallText:
		return start, err
	}

	if err := o.claim.ToUnpack(o.limit, o.proven); err != nil {
		return nil, err
	}
	rest, err := io.Copy(io.Discard, io.LimitReader(reader, int64(o.limit)))
	size := len(start) + int(rest)
	switch {
	case size > o.limit:
		return nil, errTooLarge
	case err != nil:
		return nil, err
	}
	o.claim.Unpacked(size)
	if err := reader.Reset(bytes.NewReader(o.request.Body)); err != nil {
		return nil, err
	}
	unpacked := make([]byte, size)
	_, err = io.ReadFull(reader, unpacked)
	return unpacked, err
}
