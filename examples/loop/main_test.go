package main

func Example() {
	main()
	// Output: tick 3: hit at x = 30.0 for 35 damage
}
