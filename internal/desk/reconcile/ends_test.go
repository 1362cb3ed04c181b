package reconcile_test

import (
	"maps"
	"strconv"
	"strings"
	"testing"

	"relevo/models"
	. "relevo/test/apptest"
)

func TestAnEndThatCouldHideRecordsIsNoEnd(t *testing.T) {
	w := newWorld(t, 10, "      system: erp\n    compare:", "      system: erp\n      list: {path: '/orders?page=\\($page)', items: '.items[]'}\n    compare:")
	type said = map[string]any
	page := func(n int, more said) Reply {
		all := w.erp.where(func(order) bool { return true })
		body := said{"items": all[min((n-1)*pageSize, len(all)):min(n*pageSize, len(all))]}
		maps.Copy(body, more)
		return asJSON(body)
	}
	after := func(last int, more said, end Reply) func(int) Reply {
		return func(n int) Reply { return map[bool]Reply{true: end, false: page(n, more)}[n > last] }
	}
	own404 := Reply{Status: 404, Body: `{"detail": "Invalid page."}`}
	outOfRange := Reply{Status: 400, Body: `{"code": "invalid_page_number"}`}
	for name, c := range map[string]struct {
		answer func(page int) Reply
		doubt  models.Code
	}{
		"the last page for ever":    {answer: func(n int) Reply { return page(min(n, 3), nil) }},
		"its own 404":               {answer: after(3, said{"total": 10}, own404)},
		"no content":                {answer: after(3, nil, Reply{Status: 204})},
		"a list that is null":       {answer: after(3, nil, JSON(`{"items": null}`))},
		"a page out of range":       {answer: after(3, nil, outOfRange)},
		"a link on every page":      {answer: func(n int) Reply { return page(n, said{"next": n + 1}) }},
		"the number is ignored":     {func(int) Reply { return page(1, nil) }, models.ListingStuck},
		"a full page for ever":      {func(n int) Reply { return page(min(n, 2), nil) }, models.ListingStuck},
		"a repeat that links on":    {func(n int) Reply { return page(min(n, 3), said{"links": said{"next": "/more"}}) }, models.ListingStuck},
		"a limit on depth":          {after(2, nil, outOfRange), models.ReadFailed},
		"a proxy's 404":             {after(2, nil, Reply{Status: 404, Body: "<html><body>nginx</body></html>"}), models.ReadFailed},
		"a 404 short of the total":  {after(2, said{"meta": said{"total_count": 10}}, own404), models.ListingShort},
		"a 404 where there is more": {after(2, said{"has_more": true}, own404), models.ListingShort},
		"empty short of the pages":  {after(2, said{"total_pages": 3}, JSON(`{"items": []}`)), models.ListingShort},
		"a 404 in the middle":       {func(n int) Reply { return map[bool]Reply{true: own404, false: page(n, nil)}[n == 2] }, models.ListingShort},
	} {
		t.Log(name)
		w.erp.Answer(func(call Call) Reply {
			if n, err := strconv.Atoi(call.URL.Query().Get("page")); err == nil {
				return c.answer(n)
			}
			return w.erp.serve(call)
		})
		if c.doubt != "" {
			Equal(t, name, w.runWith("", models.RunInconclusive).Reason.Code, c.doubt)
			continue
		}
		run := w.run()
		Equal(t, name, [2]int64{run.Copy.Records, run.Agreed}, [2]int64{10, 10})
	}

	w.shop.Answer(func(c Call) Reply { return JSON(strings.Replace(w.shop.serve(c).Body, `"next"`, `"next_cursor"`, 1)) })
	Equal(t, "a cursor that was renamed", w.runWith("", models.RunInconclusive).Reason.Code, models.ListingShort)
}
