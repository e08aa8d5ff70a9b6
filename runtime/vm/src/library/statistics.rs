//! `llListStatistics`.

use super::sorting::exchange_sort;
use crate::allowance::Allowance;
use crate::routine::bindings;
use crate::value::Item;

const LIST_STAT_RANGE: i32 = 0;
const LIST_STAT_MIN: i32 = 1;
const LIST_STAT_MAX: i32 = 2;
const LIST_STAT_MEAN: i32 = 3;
const LIST_STAT_MEDIAN: i32 = 4;
const LIST_STAT_STD_DEV: i32 = 5;
const LIST_STAT_SUM: i32 = 6;
const LIST_STAT_SUM_SQUARES: i32 = 7;
const LIST_STAT_NUM_COUNT: i32 = 8;
const LIST_STAT_GEOMETRIC_MEAN: i32 = 9;

const STEPS_PER_ITEM: usize = 8;

/// A statistic of the integers and floats in `list`; 0.0 if there are none or it is undefined.
fn list_statistics(allowance: &Allowance, statistic: i32, list: &[Item]) -> f32 {
    allowance.spend(list.len() * STEPS_PER_ITEM);
    // Second Life reads from the end, which decides what a NaN displaces.
    let numbers = || list.iter().rev().filter_map(number);
    let Some(first) = numbers().next() else {
        return 0.0;
    };
    let count = || numbers().count() as f64;
    let sum = || numbers().fold(0.0, |sum, number| sum + number);
    let min = || numbers().fold(first, |min, number| if number < min { number } else { min });
    let max = || numbers().fold(first, |max, number| if number > max { number } else { max });
    let value = match statistic {
        LIST_STAT_RANGE => max() - min(),
        LIST_STAT_MIN => min(),
        LIST_STAT_MAX => max(),
        LIST_STAT_MEAN => sum() / count(),
        LIST_STAT_MEDIAN => median(allowance, numbers().collect()),
        LIST_STAT_STD_DEV if count() > 1.0 => {
            let mean = sum() / count();
            let squares: f64 = numbers().map(|number| (number - mean) * (number - mean)).sum();
            (squares / (count() - 1.0)).sqrt()
        }
        LIST_STAT_SUM => sum(),
        LIST_STAT_SUM_SQUARES => numbers().map(|number| number * number).sum(),
        LIST_STAT_NUM_COUNT => count(),
        LIST_STAT_GEOMETRIC_MEAN if !numbers().any(|number| number <= 0.0) => {
            libm::exp(numbers().map(libm::log).sum::<f64>() / count())
        }
        _ => 0.0,
    };
    value as f32
}

fn number(item: &Item) -> Option<f64> {
    match *item {
        Item::Integer(value) => Some(value.into()),
        Item::Float(value) => Some(value.into()),
        _ => None,
    }
}

/// `numbers` is not empty.
fn median(allowance: &Allowance, mut numbers: Vec<f64>) -> f64 {
    if numbers.iter().any(|number| number.is_nan()) {
        exchange_sort(allowance, &mut numbers, |a, b| a > b || a.is_nan() || b.is_nan());
    } else {
        allowance.spend(numbers.len() * numbers.len().ilog2() as usize);
        numbers.sort_unstable_by(f64::total_cmp);
    }
    (numbers[(numbers.len() - 1) / 2] + numbers[numbers.len() / 2]) / 2.0
}

bindings! {
    llListStatistics => list_statistics,
}
