package demo

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"sync"
	"time"

	"relevo/internal/config"
	"relevo/internal/demo/pretend"
	"relevo/internal/desk/table"
	"relevo/models"
)

const (
	pastOrders = 320
	senders    = 4
	// neverPicked is the order, counting back from the last, that the warehouse overlooks.
	neverPicked = 185
	// polledFor is how long the ERP's shipments have been polled. Before that, someone marked them in the shop.
	polledFor = 6 * time.Hour
	shipments = "erp-shipments"
)

// busyness is how much the shop sells in each hour of its day.
var busyness = [24]int{2, 1, 1, 1, 1, 1, 2, 3, 5, 7, 9, 10, 10, 9, 7, 7, 8, 9, 10, 11, 12, 11, 7, 4}

// past is the week before the demo starts. It is lived through in some seconds, by
// the receiver and the workers, and then its rows are moved back to their times.
type past struct {
	*Demo
	erp, crm *gateway
}

func (d *Demo) makeHistory(ctx context.Context) error {
	usual := d.Config()
	p := past{d, d.gateways["ERP_URL"], d.gateways["CRM_URL"]}
	p.erp.usualDelay.Store(int64(45 * time.Millisecond))
	p.crm.usualDelay.Store(int64(110 * time.Millisecond))

	items := table.Desk{DB: d.DB, Key: d.Key, Config: usual, By: models.Actor{Name: "manager@example.com", Role: models.Manager}}
	if _, _, err := items.Load(ctx, usual.Tables["skus"], "articulos.csv", pretend.Items(), false); err != nil {
		return err
	}
	scenes := p.scenes()
	for _, s := range append([]*scene{p.cast(scenes, moments(time.Now(), usual.Timezone))}, scenes...) {
		if err := p.play(ctx, s); err != nil {
			return fmt.Errorf("making the demo's history: %w", err)
		}
	}
	return p.ship(ctx)
}

// ship has the warehouse send each order that has reached the ERP, within a day. The
// last of them leave once the rest of the week has been moved back, and the poll finds them.
func (p past) ship(ctx context.Context) error {
	var stories [][]pretend.Webhook
	polled := map[string]time.Time{}
	for n, order := range p.Shop.Orders() {
		ref, at := strconv.Itoa(order.OrderNumber), order.CreatedAt.Add(time.Duration(8+n%14)*time.Hour)
		switch {
		case at.After(time.Now()) || pastOrders-n == neverPicked:
		case at.After(p.Config().Sources[shipments].Poll.Since.Add(-time.Second)):
			polled[ref] = at
		default:
			if _, shipped := p.ERP.Ship(ref, at); !shipped {
				continue
			}
			if hook, err := p.Shop.Ship(order.ID, at); err == nil { // or else it is cancelled
				stories = append(stories, []pretend.Webhook{hook})
			}
		}
	}
	if err := p.tell(ctx, stories); err != nil {
		return err
	}
	if err := p.backdate(ctx); err != nil {
		return err
	}
	for ref, at := range polled {
		p.ERP.Ship(ref, at)
	}
	return nil
}

// moments are the times of the week's orders, in order.
func moments(now time.Time, zone *time.Location) (times []time.Time) {
	const week, margin = 7 * 24 * time.Hour, 2 * time.Minute
	dice := rand.New(rand.NewPCG(1, 1))
	for len(times) < pastOrders {
		at := now.Add(-margin - time.Duration(dice.Int64N(int64(week-margin))))
		if dice.IntN(slices.Max(busyness[:])) < busyness[at.In(zone).Hour()] {
			times = append(times, at)
		}
	}
	slices.SortFunc(times, time.Time.Compare)
	return times
}

// cast places the week's orders, gives each scene its own, and makes one of the rest.
func (p past) cast(scenes []*scene, times []time.Time) (ordinary *scene) {
	ordinary = &scene{trouble: func(*config.Config) {
		p.erp.busyShare.Store(2)
		p.crm.busyShare.Store(5)
	}}
	for n, at := range times {
		if i := slices.IndexFunc(scenes, func(s *scene) bool { return slices.Contains(s.orders, len(times)-n) }); i >= 0 {
			scenes[i].stories = append(scenes[i].stories, scenes[i].story(at))
		} else {
			ordinary.stories = append(ordinary.stories, p.usualStory(n, p.Shop.Place(at)))
		}
	}
	return ordinary
}

func (p past) play(ctx context.Context, s *scene) error {
	err := p.TakeUp(ctx, func(cfg *config.Config) {
		for _, system := range cfg.Systems { // a week's waiting must fit in seconds
			system.Concurrency, system.Breaker.Failures = 48, 1000
			system.Retry = config.Retry{Attempts: cmp.Or(s.attempts, 20), First: 20 * time.Millisecond, Max: 100 * time.Millisecond, Budget: 1}
		}
		if s.trouble != nil {
			s.trouble(cfg)
		}
	})
	if err != nil {
		return err
	}
	if err := p.tell(ctx, s.stories); err != nil {
		return err
	}
	if s.then != nil {
		if err := s.then(ctx, s.stories); err != nil {
			return err
		}
	}
	p.mend()
	return p.settle(ctx)
}

func (p past) mend() {
	p.Heal()
	p.erp.busyShare.Store(0)
	p.crm.busyShare.Store(0)
}

// tell sends the webhooks of each story in order, and waits for all that they cause.
func (p past) tell(ctx context.Context, stories [][]pretend.Webhook) error {
	var sending sync.WaitGroup
	for first := range senders {
		sending.Go(func() {
			for i := first; i < len(stories); i += senders {
				for _, hook := range stories[i] {
					p.send(ctx, hook)
				}
			}
		})
	}
	sending.Wait()
	return p.settle(ctx)
}

func (p past) settle(ctx context.Context) error {
	for {
		var busy bool
		err := p.DB.WithContext(ctx).Raw(`SELECT EXISTS (SELECT FROM deliveries WHERE state IN ('running', 'waiting'))`).Scan(&busy).Error
		if err != nil || !busy {
			return err
		}
		time.Sleep(20 * time.Millisecond)
	}
}
