import Proofs.Cut.Options
import Proofs.Cut.Twist

/-! The induction on the heap: each one takes its plain value, or is a link and takes the pending
value. -/

/-- The values with the twist undone. -/
def untwisted (G : Nat → Nat) (n : Nat) : Nat := twist G (G n)

variable {G H : Nat → Nat} {n m v : Nat}

theorem twist_untwisted (G : Nat → Nat) (n : Nat) : twist G (untwisted G n) = G n := twist_twist _

theorem untwisted_div_two (G : Nat → Nat) (n : Nat) : untwisted G n / 2 = G n / 2 :=
  twist_div_two ..

theorem IsGrundy.reaches_iff (hG : IsGrundy [12] G) :
    Reaches (untwisted G) n v ↔ IsOption [12] G n (twist G v) := by
  have swap : ∀ u, twist G u = v ↔ u = twist G v := fun u =>
    ⟨fun h => by rw [← h, twist_twist], fun h => by rw [h, twist_twist]⟩
  simp only [isOption_cut (hG.first_values 0 (by omega)), Reaches, untwisted, ← twist_xor, swap]

theorem IsGrundy.le_of_not_reaches (hG : IsGrundy [12] G) (h : ¬ Reaches (untwisted G) n v) :
    G n ≤ twist G v :=
  Nat.le_of_not_lt fun below => h (hG.reaches_iff.2 ((hG n).2 _ below))

theorem IsGrundy.not_reaches (hG : IsGrundy [12] G) : ¬ Reaches (untwisted G) n (untwisted G n) := by
  rw [hG.reaches_iff, twist_untwisted]
  exact (hG n).1

theorem IsGrundy.first_untwisted (hG : IsGrundy [12] G) (small : n < 9) :
    untwisted G n = firstValue n := by
  have link : IsLink G (8 * 2 ^ 0 - 3) := by
    rw [IsLink, hG.first_values _ (by omega)]
    decide
  have four : twist G 4 = 4 := by simpa only [if_pos link] using twist_new_bit G 0
  have two : twist G 2 = 2 := twist_two_pow 1
  have three : twist G (2 ^^^ 1) = 2 ^^^ 1 := by rw [twist_xor, two, twist_one]
  rw [untwisted, hG.first_values n small]
  obtain h | h | h | h | h := (by decide : ∀ n < 9, firstValue n = 0 ∨ firstValue n = 1 ∨
    firstValue n = 2 ∨ firstValue n = 2 ^^^ 1 ∨ firstValue n = 4) n small
  all_goals simp only [h, twist_zero, twist_one, two, three, four]

theorem regular_first (first : ∀ {n}, n < 9 → H n = firstValue n) : Regular H 9 5 where
  bounds := by decide
  link := by rw [first (by omega)]; decide
  small a mem := first (small_bounds a mem).1
  even a small := by rw [first small]; revert a; decide
  recent a small := by rw [first small]; revert a; decide
  placed a small := by
    refine ⟨firstValue a / 4, firstValue a % 4, a - 8 * (firstValue a / 4 : Nat), by omega,
      by rw [first small]; omega, by omega, ?_⟩
    revert a
    decide
  taken a small odd other := ⟨a, small, odd, by rw [first small]; revert a; decide⟩

/-- `n` is a link after `m`: it is odd and late, and takes the pending value. -/
abbrev TakesPending (H : Nat → Nat) (n m : Nat) : Prop :=
  n % 2 = 1 ∧ H n = plain m ∧ 8 * (plain m / 4) + latePlace (plain m % 4) ≤ n

theorem IsGrundy.step (hG : IsGrundy [12] G) (R : Regular (untwisted G) n m) :
    untwisted G n = plain n ∨ TakesPending (untwisted G) n m := by
  by_cases other : untwisted G n = plain n
  · exact .inl other
  have least := hG.le_of_not_reaches R.not_reaches_plain
  have pair := twist_div_two G (plain n)
  have half := untwisted_div_two G n
  obtain reached | ⟨odd, value⟩ | ⟨j, first⟩ := R.reaches_lower other (by omega)
  · exact absurd reached hG.not_reaches
  · refine .inr ⟨odd, value, Nat.le_of_not_lt fun early => hG.not_reaches (n := n) ?_⟩
    exact value ▸ R.reaches_pending odd (by omega) early
  -- At a new bit neither partner is an option, and the twist makes the plain value the lower one.
  have less : G n < twist G (plain n) :=
    Nat.lt_of_le_of_ne least fun same => other (by rw [untwisted, same, twist_twist])
  have bit := twist_new_bit G j
  obtain ⟨size, value⟩ | ⟨size, link, value⟩ := first
  · have own := plain_at (a := n) (q := 2 ^ j) (x := 1) (h := -3) (by decide) (by omega)
    rw [show 8 * 2 ^ j - 3 = n by omega, if_neg (by omega), ← value, twist_untwisted] at bit
    omega
  · have own := plain_at (a := n) (q := 2 ^ j) (x := 0) (h := -2) (by decide) (by omega)
    have link : IsLink G m := by simpa only [untwisted_div_two] using R.link
    rw [show 8 * 2 ^ j - 3 = m by omega, if_pos link] at bit
    rw [own, Nat.add_zero] at less
    omega

theorem TakesPending.higher (link : TakesPending H n m) : plain m / 4 < plain n / 4 := by
  have : 13 ≤ latePlace (plain m % 4) := by unfold latePlace; split <;> omega
  obtain ⟨q, x, h, mem, size⟩ := exists_place (a := n) (by omega)
  have := plain_at mem size
  have := block_bounds mem
  omega

theorem Regular.next_plain (R : Regular H n m) (value : H n = plain n) : Regular H (n + 1) m where
  bounds := by have := R.bounds; omega
  link := R.link
  small := R.small
  even := Nat.forall_lt_succ_right.2 ⟨R.even, fun _ => value⟩
  recent := Nat.forall_lt_succ_right.2 ⟨R.recent, fun _ _ => value⟩
  placed := by
    obtain ⟨q, x, h, mem, size⟩ := exists_place (a := n) (by have := R.bounds; omega)
    exact Nat.forall_lt_succ_right.2 ⟨R.placed, q, x, h, (block_bounds mem).1,
      value ▸ plain_at mem size, size, .inl (List.mem_append_left _ mem),
      by have := mem_block.1 mem; omega⟩
  taken := by
    refine Nat.forall_lt_succ_right.2 ⟨fun a ha odd other => ?_, fun odd _ => ⟨n, by omega, odd, value⟩⟩
    obtain ⟨b, _, found⟩ := R.taken a ha odd other
    exact ⟨b, by omega, found⟩

theorem Regular.next_link (R : Regular H n m) (link : TakesPending H n m) :
    Regular H (n + 1) n := by
  have higher := link.higher
  obtain ⟨odd, value, late⟩ := link
  have bounds := R.bounds
  refine ⟨by omega, by omega, R.small, fun a _ even => R.even a (by omega) even, ?_, ?_, ?_⟩
  · exact fun a _ _ _ => R.recent a (by omega) (by rintro rfl; omega) (by omega)
  · have : plain m % 4 = 0 ∧ latePlace (plain m % 4) = 13 ∨ latePlace (plain m % 4) = 17 := by
      unfold latePlace
      split <;> omega
    refine Nat.forall_lt_succ_right.2 ⟨R.placed, plain m / 4, plain m % 4,
      n - 8 * (plain m / 4 : Nat), by omega, by omega, by omega, ?_, by omega⟩
    by_cases earliest : plain m % 4 = 0 ∧ (n - 8 * (plain m / 4 : Nat) : Int) = 13
    · rw [earliest.1, earliest.2]
      decide
    · exact .inr (by omega)
  · intro a _ oddA _
    by_cases pending : a = m
    · exact ⟨n, by omega, odd, pending ▸ value⟩
    obtain ⟨b, _, found⟩ := R.taken a (by omega) oddA pending
    exact ⟨b, by omega, found⟩

theorem IsGrundy.exists_regular (hG : IsGrundy [12] G) (large : 9 ≤ n) :
    ∃ m, Regular (untwisted G) n m := by
  induction large with
  | refl => exact ⟨5, regular_first hG.first_untwisted⟩
  | step _ ih =>
    obtain ⟨m, R⟩ := ih
    exact (hG.step R).elim (⟨_, R.next_plain ·⟩) (⟨_, R.next_link ·⟩)
