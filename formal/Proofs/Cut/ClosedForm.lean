import Proofs.Cut.Induction

/-! The results of the induction, restated for the Grundy values themselves. -/

variable {G : Nat → Nat} {n m : Nat}

theorem not_link_of_untwisted (value : untwisted G n = plain n) : ¬ IsLink G n := by
  simp [IsLink, ← value, untwisted_div_two]

theorem Regular.isLastLink (R : Regular (untwisted G) n m) : IsLastLink G m n :=
  ⟨by simpa only [untwisted_div_two] using R.link, R.bounds.2.2.1,
    fun a after before => not_link_of_untwisted (R.recent a before (by omega) (.inl after))⟩

theorem IsLastLink.unique {m' : Nat} (h : IsLastLink G m n) (h' : IsLastLink G m' n) : m = m' :=
  Nat.le_antisymm (Nat.le_of_not_lt fun later => h'.2.2 m later h.2.1 h.1)
    (Nat.le_of_not_lt fun later => h.2.2 m' later h'.2.1 h'.1)

namespace IsGrundy

theorem first_link (hG : IsGrundy [12] G) (small : n < 9) : IsLink G n ↔ n = 5 := by
  rw [IsLink, hG.first_values n small]
  revert n
  decide

theorem no_link (hG : IsGrundy [12] G) (h : ¬ IsLink G n) : G n = twist G (plain n) := by
  suffices untwisted G n = plain n by rw [← this, twist_untwisted]
  by_cases small : n < 9
  · have table : ∀ n < 9, n ≠ 5 → firstValue n = plain n := by decide
    rw [hG.first_untwisted small, table n small (mt (hG.first_link small).2 h)]
  obtain ⟨m, R⟩ := hG.exists_regular (n := n) (by omega)
  exact (hG.step R).resolve_right fun link => h (R.next_link link).isLastLink.1

theorem link_odd (hG : IsGrundy [12] G) (link : IsLink G n) : n % 2 = 1 := by
  obtain ⟨m, R⟩ := hG.exists_regular (n := n + 9) (by omega)
  exact n.mod_two_eq_zero_or_one.resolve_left fun even =>
    not_link_of_untwisted (R.even n (by omega) even) link

theorem even (hG : IsGrundy [12] G) (even : n % 2 = 0) : G n = twist G (plain n) :=
  hG.no_link fun link => by have := hG.link_odd link; omega

theorem at_link (hG : IsGrundy [12] G) (last : IsLastLink G m n) (link : IsLink G n) :
    Regular (untwisted G) n m ∧ TakesPending (untwisted G) n m := by
  have before := last.2.1
  obtain ⟨m', R⟩ := hG.exists_regular (n := n) (Nat.le_of_not_lt fun small => by
    have := (hG.first_link small).1 link
    have := (hG.first_link (by omega)).1 last.1
    omega)
  obtain rfl := last.unique R.isLastLink
  exact ⟨R, (hG.step R).resolve_left fun value => not_link_of_untwisted value link⟩

theorem link_value (hG : IsGrundy [12] G) (last : IsLastLink G m n) (link : IsLink G n) :
    G n = twist G (plain m) := by
  rw [← (hG.at_link last link).2.2.1, twist_untwisted]

theorem link_iff (hG : IsGrundy [12] G) (last : IsLastLink G m n) :
    IsLink G n ↔ plain m / 2 < plain n / 2 ∧ ¬ IsOption [12] G n (twist G (plain m)) := by
  constructor
  · intro link
    have := (hG.at_link last link).2.higher
    exact ⟨by omega, hG.link_value last link ▸ (hG n).1⟩
  · rintro ⟨lower, missing⟩ same
    have := twist_div_two G (plain m)
    exact missing ((hG n).2 _ (by omega))

/-- A link at `8q − 3`, with `q` a power of two, is the last one up to `16q − 3`. -/
theorem long_gap (hG : IsGrundy [12] G) {j : Nat} (size : m + 3 = 8 * 2 ^ j) (link : IsLink G m) :
    ∀ n, m < n → n + 3 ≤ 16 * 2 ^ j → ¬ IsLink G n := by
  intro n
  induction n using Nat.strongRecOn with | _ n ih
  intro after limit next
  obtain ⟨R, odd, value, late⟩ :=
    hG.at_link ⟨link, after, fun a after before => ih a before after (by omega)⟩ next
  have pending := plain_at (a := m) (q := 2 ^ j) (x := 1) (h := -3) (by decide) (by omega)
  rw [latePlace, if_neg (by omega)] at late
  refine hG.not_reaches (n := n) ?_
  rw [value, pending]
  exact R.reaches_far size odd (by omega) limit

theorem twisting (hG : IsGrundy [12] G) {k : Nat} (high : 2 ≤ k) :
    IsTwisting G k ∨ IsTwisting G (k + 1) := by
  obtain ⟨j, rfl⟩ : ∃ j, k = j + 2 := ⟨k - 2, by omega⟩
  have := Nat.two_pow_pos j
  by_cases link : IsLink G (2 ^ (j + 2 + 1) - 3)
  · refine .inr ⟨by omega, hG.long_gap (j := j) ?_ link _ ?_ ?_⟩ <;>
      simp only [Nat.pow_succ] <;> omega
  · exact .inl ⟨high, link⟩

end IsGrundy
