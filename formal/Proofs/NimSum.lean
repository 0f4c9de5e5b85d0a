/-! Facts about the nim-sum that Lean's library lacks. -/

theorem xor_mod_two (a b : Nat) : (a ^^^ b) % 2 = (a + b) % 2 := by
  have := @Nat.xor_mod_two_eq_one a b
  omega

/-- A sum exceeds the nim-sum by twice its carries. -/
theorem exists_carries (a b : Nat) : ∃ carries, a + b = (a ^^^ b) + 2 * carries := by
  induction a using Nat.strongRecOn generalizing b with | _ a ih
  by_cases h : a = 0
  · exact ⟨0, by simp [h]⟩
  obtain ⟨carries, _⟩ := ih (a / 2) (by omega) (b / 2)
  have := xor_mod_two a b
  have := @Nat.xor_div_two a b
  exact ⟨2 * carries + (a % 2 + b % 2) / 2, by omega⟩

theorem xor_lt_four {x y : Nat} (hx : x < 4) (hy : y < 4) : x ^^^ y < 4 :=
  Nat.xor_lt_two_pow (n := 2) hx hy

/-- The two lowest bits add apart from the others. -/
theorem xor_blocks {q r x y : Nat} (hx : x < 4) (hy : y < 4) :
    (4 * q + x) ^^^ (4 * r + y) = 4 * (q ^^^ r) + (x ^^^ y) := by
  have high := @Nat.xor_div_two_pow (4 * q + x) (4 * r + y) 2
  have low := @Nat.xor_mod_two_pow (4 * q + x) (4 * r + y) 2
  rw [show (4 * q + x) / 2 ^ 2 = q by omega, show (4 * r + y) / 2 ^ 2 = r by omega] at high
  rw [show (4 * q + x) % 2 ^ 2 = x by omega, show (4 * r + y) % 2 ^ 2 = y by omega] at low
  omega

theorem two_pow_xor {j a : Nat} (h : a < 2 ^ j) : 2 ^ j ^^^ a = 2 ^ j + a := by
  have := Nat.div_add_mod (2 ^ j ^^^ a) (2 ^ j)
  rw [Nat.xor_div_two_pow, Nat.xor_mod_two_pow, Nat.div_eq_of_lt h, Nat.mod_eq_of_lt h,
    Nat.div_self (Nat.two_pow_pos j)] at this
  simpa using this.symm

/-- A number with two bits or more is a sum of two that share no bit. -/
theorem two_pow_or_split {q : Nat} (h : 0 < q) :
    (∃ j, q = 2 ^ j) ∨ ∃ a b, 0 < a ∧ 0 < b ∧ a + b = q ∧ a ^^^ b = q := by
  have := Nat.log2_self_le (Nat.ne_of_gt h)
  have := @Nat.lt_log2_self q
  by_cases power : q = 2 ^ q.log2
  · exact .inl ⟨_, power⟩
  · refine .inr ⟨2 ^ q.log2, q - 2 ^ q.log2, Nat.two_pow_pos _, by omega, by omega, ?_⟩
    rw [two_pow_xor (by omega)]
    omega
