import Proofs.Cut.ClosedForm

/-! A period of `c.0` would make the twist periodic. A linear twist with a period has only finitely
many twisting bits, but that of `c.0` has one of every two neighbouring bits. -/

variable {G : Nat → Nat}

/-- If a linear parity has a period `p`, it vanishes at high bits. Indeed `2^j` has the parity of
`2^j − p`, and `2^(j+1)` has that of `2^j + (2^j − p)`, whose two terms share no bit. -/
theorem linear_periodic {t : Nat → Nat} {p e j : Nat} (linear : ∀ a b, t (a ^^^ b) = t a ^^^ t b)
    (positive : 0 < p) (period : ∀ q, e ≤ q → t (q + p) = t q) (high : e + p ≤ j) :
    t (2 ^ (j + 1)) = 0 := by
  have := j.lt_two_pow_self
  obtain ⟨a, sum⟩ : ∃ a, a + p = 2 ^ j := ⟨2 ^ j - p, by omega⟩
  rw [show 2 ^ (j + 1) = 2 ^ j + a + p by omega, period _ (by omega), ← two_pow_xor (by omega),
    linear, ← sum, period a (by omega), Nat.xor_self]

theorem IsGrundy.no_period (hG : IsGrundy [12] G) : ¬ HasPeriod G := by
  rintro ⟨p, e, s, positive, period⟩
  have multiple : ∀ n, e ≤ n → ∀ i : Nat, (G (n + i * p) : Int) = G n + i * s := by
    intro n large i
    induction i with
    | zero => simp
    | succ i ih =>
      rw [Nat.succ_mul, ← Nat.add_assoc, period _ (by omega), ih, Int.natCast_succ, Int.add_mul]
      omega
  have value : ∀ q, 0 < q → G (8 * q - 2) = twist G (4 * q) := fun q _ => by
    rw [hG.even (by omega), plain_at (q := q) (x := 0) (h := -2) (by decide) (by omega)]
    rfl
  -- Eight periods add an even number, so they keep the lowest bit.
  have parity : ∀ q, e + 1 ≤ q → twist G (4 * (q + p)) % 2 = twist G (4 * q) % 2 := fun q _ => by
    have := multiple (8 * q - 2) (by omega) 8
    rw [show 8 * q - 2 + 8 * p = 8 * (q + p) - 2 by omega, value _ (by omega),
      value _ (by omega)] at this
    omega
  have linear : ∀ a b,
      twist G (4 * (a ^^^ b)) % 2 = twist G (4 * a) % 2 ^^^ twist G (4 * b) % 2 := fun a b => by
    rw [← Nat.xor_mod_two_pow (n := 1), ← twist_xor]
    exact congrArg (twist G · % 2) (xor_blocks (x := 0) (y := 0) (by omega) (by omega)).symm
  have never : ∀ j, e + 1 + p ≤ j → ¬ IsTwisting G (j + 3) := fun j high twisting => by
    have zero := linear_periodic (t := fun q => twist G (4 * q) % 2) linear positive parity high
    have one := twist_two_pow (G := G) (j + 3)
    rw [if_pos twisting, show 2 ^ (j + 3) = 4 * 2 ^ (j + 1) by simp only [Nat.pow_succ]; omega] at one
    omega
  exact (hG.twisting (k := e + 1 + p + 3) (by omega)).elim
    (never _ (by omega)) (never (e + 1 + p + 1) (by omega))

theorem HasPeriod.of_shift (h : HasPeriod fun n => G (n + 1)) : HasPeriod G := by
  obtain ⟨p, e, s, positive, period⟩ := h
  refine ⟨p, e + 1, s, positive, fun n _ => ?_⟩
  obtain ⟨n, rfl⟩ : ∃ k, n = k + 1 := ⟨n - 1, by omega⟩
  rw [Nat.add_right_comm]
  exact period n (by omega)
