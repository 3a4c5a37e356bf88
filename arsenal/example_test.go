package arsenal_test

import (
	"fmt"
	"log"
	"strings"
	"testing/fstest"
	"time"

	"github.com/salvo-sim/salvo/arsenal"
)

func ExampleLoad() {
	a, err := arsenal.Load("testdata/mod", arsenal.Options{Warn: func(warning string) { log.Print(warning) }})
	if err != nil {
		log.Fatal(err)
	}
	last := a.Weapons[len(a.Weapons)-1]
	fmt.Println(last.Name, "fires", last.Projectile, "in bursts of", last.Burst)
	// Output: nailgun fires nail in bursts of 3
}

func ExampleRead() {
	const weapons = "name;projectile;rpm;reload\nuzi;9nm;-950;1,5\n"
	_, err := arsenal.Read("weapons.csv", strings.NewReader(weapons), arsenal.Options{})
	fmt.Println(err)
	// Output:
	// weapons.csv: line 2, column projectile: unknown projectile "9nm"; did you mean "9mm"?
	// weapons.csv: line 2, column rpm: -950 must be above 0 and at most 60000
}

func ExampleLoadCatalogFS() {
	mod := fstest.MapFS{"weapons.csv": {Data: []byte("name,projectile,rpm,price,icon\nuzi,9mm,950,1200,uzi.png\n")}}
	c, err := arsenal.LoadCatalogFS(mod, ".", arsenal.Options{Extras: []string{"price", "icon"}})
	if err != nil {
		log.Fatal(err)
	}
	price, err := c.Weapons.Number("uzi", "price", 0)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(c.Weapons.Text("uzi", "icon"), price)
	// Output: uzi.png 1200
}

func ExampleWatch() {
	watcher, err := arsenal.Watch("testdata/mod", arsenal.Options{Warn: func(warning string) { log.Print(warning) }})
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = watcher.Close() }()

	for range time.Tick(time.Second / 60) {
		changed, err := watcher.Poll()
		if err != nil {
			log.Print("keeping the last good arsenal:\n", err)
		}
		if changed {
			log.Printf("new arsenal %016x", watcher.Arsenal().Hash()) // give it to the world here
		}
	}
}
